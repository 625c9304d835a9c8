package org.einsum4j.cuda.algebra;

import org.einsum4j.cuda.ptx.Value;

/**
 * A log-sum-exp, held as {@code largest + log(weight)}. The weight is at least 1 and at most the
 * number of terms, so nothing overflows, and a term costs one exponential. A NaN stays in the
 * weight.
 */
record LogSum(Value largest, Value weight) implements Sum {

  @Override
  public void add(Element term) {
    Value next = term.real();
    // Equal infinities have no difference.
    Value gap = next.is("eq", largest).select(next.constant(0), next.minus(largest));
    Value ratio = Exponentials.exp(gap.typed("abs").negated());
    Value grows = largest.isBelow(next);
    weight.set(grows.select(weight.timesPlus(ratio, next.constant(1)), weight.plus(ratio)));
    largest.set(grows.select(next, largest));
  }

  @Override
  public void addProduct(Element a, Element b) {
    add(Semiring.LOG_SUM_EXP.multiply(a, b));
  }

  @Override
  public Element total() {
    return Element.of(largest.plus(Exponentials.log(weight)));
  }
}
