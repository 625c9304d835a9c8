package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Whole.ZERO;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One number in a direct nest.
 *
 * @param im absent if it is real, even in complex arithmetic
 */
record Scalar(Expression re, @Nullable Expression im) {

  static Scalar real(Expression value) {
    return new Scalar(value, null);
  }

  Expression imOrZero() {
    return im == null ? ZERO : im;
  }

  Scalar conjugate() {
    return im == null ? this : new Scalar(re, new Expression.Negation(im));
  }

  /** Changes each part, given a hint for its name and its value. */
  Scalar map(String hint, BiFunction<String, Expression, Expression> change) {
    return im == null
        ? real(change.apply(hint, re))
        : new Scalar(change.apply(hint + "Re", re), change.apply(hint + "Im", im));
  }
}
