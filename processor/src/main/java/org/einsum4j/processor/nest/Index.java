package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Whole.ZERO;

/**
 * A place along one axis. Its unrolled part is kept apart, so that the elements of one pass through
 * a loop share the rest of their address.
 *
 * @param text what it adds to the name of an element
 */
record Index(Expression looped, int unrolled, String text) {

  static Index of(Expression.Variable counter) {
    return new Index(counter, 0, counter.hint());
  }

  static Index of(int value) {
    return new Index(ZERO, value, Integer.toString(value));
  }

  /** The place in a group whose next label, of that extent, is at {@code inner}. */
  Index then(Index inner, Expression extent) {
    if (extent instanceof Expression.Whole fixed) {
      return new Index(
          looped.times(extent).plus(inner.looped),
          unrolled * fixed.value() + inner.unrolled,
          text + inner.text);
    }
    return new Index(value().times(extent).plus(inner.looped), inner.unrolled, text + inner.text);
  }

  Expression value() {
    return looped.plus(Expression.of(unrolled));
  }
}
