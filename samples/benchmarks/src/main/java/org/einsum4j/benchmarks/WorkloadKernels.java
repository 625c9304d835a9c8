package org.einsum4j.benchmarks;

import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;

/** The workloads as einsum4j's users declare them, with no hint of their extents. */
interface WorkloadKernels {
  @Einsum("ij,jk->ik")
  FloatTensor product(FloatTensor a, FloatTensor b);

  @Einsum("ki,kj->ij")
  FloatTensor gram(FloatTensor a, FloatTensor b);

  @Einsum("bij,bjk->bik")
  FloatTensor batch(FloatTensor a, FloatTensor b);

  @Einsum("bhqd,bhkd->bhqk")
  FloatTensor attention(FloatTensor a, FloatTensor b);

  @Einsum("ij,j->i")
  FloatTensor matrixVector(FloatTensor a, FloatTensor b);

  @Einsum("nc,nc->n")
  FloatTensor rowDots(FloatTensor a, FloatTensor b);

  @Einsum("ij->j")
  FloatTensor columnSums(FloatTensor a);

  @Einsum("ij,jk,kl->il")
  FloatTensor chain(FloatTensor a, FloatTensor b, FloatTensor c);

  @Einsum("ijk,jr,kr->ir")
  FloatTensor mttkrp(FloatTensor a, FloatTensor b, FloatTensor c);

  @Einsum("ij,ik,il->jkl")
  FloatTensor star(FloatTensor a, FloatTensor b, FloatTensor c);

  @Einsum("aebf,dfce->abcd")
  FloatTensor coupledCluster(FloatTensor a, FloatTensor b);

  @Einsum("abc,db->adc")
  FloatTensor modeProduct(FloatTensor a, FloatTensor b);

  @Einsum("ij->ji")
  FloatTensor transpose(FloatTensor a);

  @Einsum("nhwc->nchw")
  FloatTensor channelsFirst(FloatTensor a);

  @Einsum("abcd->dcba")
  FloatTensor reversal(FloatTensor a);

  default FloatTensor run(Workload workload, FloatTensor[] x) {
    return switch (workload) {
      case SQUARE, SKINNY -> product(x[0], x[1]);
      case GRAM -> gram(x[0], x[1]);
      case TINY_BATCH -> batch(x[0], x[1]);
      case ATTENTION -> attention(x[0], x[1]);
      case MATRIX_VECTOR -> matrixVector(x[0], x[1]);
      case ROW_DOTS -> rowDots(x[0], x[1]);
      case COLUMN_SUMS -> columnSums(x[0]);
      case CHAIN -> chain(x[0], x[1], x[2]);
      case MTTKRP -> mttkrp(x[0], x[1], x[2]);
      case STAR -> star(x[0], x[1], x[2]);
      case COUPLED_CLUSTER -> coupledCluster(x[0], x[1]);
      case MODE_PRODUCT -> modeProduct(x[0], x[1]);
      case TRANSPOSE -> transpose(x[0]);
      case CHANNELS_FIRST -> channelsFirst(x[0]);
      case REVERSAL -> reversal(x[0]);
    };
  }
}
