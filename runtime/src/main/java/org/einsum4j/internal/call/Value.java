package org.einsum4j.internal.call;

import org.einsum4j.internal.loops.Operand;

/** What a step reads: an {@link Argument}, or what an earlier {@link Step} wrote. */
public abstract class Value {
  /** One for each dimension of the call, and 0 where the value is the same all along it. */
  int[] strides = {};

  Value() {}

  /** Where the elements are, and how they are read. */
  abstract Operand operand();
}
