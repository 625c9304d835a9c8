package org.einsum4j.cuda.kernels;

import java.util.Locale;

/** The tensors of a step. */
enum Side {
  FIRST(0),
  SECOND(1),
  RESULT(2);

  /** Its place among a loop's strides, and an operand's among the operands. */
  final int index;

  Side(int index) {
    this.index = index;
  }

  /** The name of the field that holds its address, and the prefix of its other fields. */
  String field() {
    return name().toLowerCase(Locale.ROOT);
  }
}
