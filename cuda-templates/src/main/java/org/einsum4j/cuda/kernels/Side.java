package org.einsum4j.cuda.kernels;

import java.util.Locale;

/** The tensors of a step, in the order in which a loop lists its strides. */
enum Side {
  FIRST,
  SECOND,
  RESULT;

  /** The name of the field that holds its address, and the prefix of its other fields. */
  String field() {
    return name().toLowerCase(Locale.ROOT);
  }
}
