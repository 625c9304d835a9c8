package org.einsum4j.benchmarks;

import java.util.Locale;

/** What every contender computes: float operands, and a new row-major result for each call. */
public enum Workload {
  SQUARE("matrix product", "ij,jk->ik", "i=768 j=768 k=768"),
  GRAM("matrix product", "ki,kj->ij", "i=384 j=384 k=3000"),
  SKINNY("matrix product", "ij,jk->ik", "i=20000 j=96 k=24"),
  TINY_BATCH("batched", "bij,bjk->bik", "b=20000 i=6 j=6 k=6"),
  ATTENTION("batched", "bhqd,bhkd->bhqk", "b=4 h=6 q=200 k=200 d=48"),
  MATRIX_VECTOR("streaming", "ij,j->i", "i=3000 j=2500"),
  ROW_DOTS("streaming", "nc,nc->n", "n=1500000 c=3"),
  COLUMN_SUMS("streaming", "ij->j", "i=5000 j=1500"),
  CHAIN("network", "ij,jk,kl->il", "i=900 j=700 k=800 l=20"),
  MTTKRP("network", "ijk,jr,kr->ir", "i=180 j=170 k=160 r=24"),
  STAR("network", "ij,ik,il->jkl", "i=900 j=48 k=40 l=56"),
  COUPLED_CLUSTER("contraction", "aebf,dfce->abcd", "a=26 b=28 c=26 d=28 e=24 f=22"),
  MODE_PRODUCT("contraction", "abc,db->adc", "a=90 b=140 c=110 d=120"),
  TRANSPOSE("permutation", "ij->ji", "i=2500 j=3000"),
  CHANNELS_FIRST("permutation", "nhwc->nchw", "n=48 h=180 w=240 c=3"),
  REVERSAL("permutation", "abcd->dcba", "a=44 b=52 c=60 d=56");

  final String family;
  final String equation;
  final String extents;

  Workload(String family, String equation, String extents) {
    this.family = family;
    this.equation = equation;
    this.extents = extents;
  }

  String title() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
