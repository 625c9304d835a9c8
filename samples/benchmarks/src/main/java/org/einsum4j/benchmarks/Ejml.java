package org.einsum4j.benchmarks;

import java.util.EnumSet;
import java.util.Set;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.CommonOps_MT_FDRM;

/** The workloads that are matrix operations, in EJML, with its threaded form where it has one. */
final class Ejml {
  static final Set<Workload> WORKLOADS =
      EnumSet.of(
          Workload.SQUARE,
          Workload.GRAM,
          Workload.SKINNY,
          Workload.MATRIX_VECTOR,
          Workload.COLUMN_SUMS,
          Workload.CHAIN,
          Workload.TRANSPOSE);

  private Ejml() {}

  static FMatrixRMaj run(Workload workload, Operands in) {
    FMatrixRMaj a = matrix(in, 0);
    return switch (workload) {
      case SQUARE, SKINNY -> CommonOps_MT_FDRM.mult(a, matrix(in, 1), null);
      case GRAM -> CommonOps_MT_FDRM.multTransA(a, matrix(in, 1), null);
      case MATRIX_VECTOR -> CommonOps_FDRM.mult(a, matrix(in, 1), null);
      case COLUMN_SUMS -> CommonOps_FDRM.sumCols(a, null);
      case CHAIN ->
          CommonOps_MT_FDRM.mult(
              a, CommonOps_MT_FDRM.mult(matrix(in, 1), matrix(in, 2), null), null);
      case TRANSPOSE -> CommonOps_MT_FDRM.transpose(a, null);
      default -> throw new IllegalArgumentException("EJML has no operation for " + workload);
    };
  }

  private static FMatrixRMaj matrix(Operands in, int operand) {
    int rows = in.tensors[operand].shape()[0];
    return FMatrixRMaj.wrap(rows, in.arrays[operand].length / rows, in.arrays[operand]);
  }
}
