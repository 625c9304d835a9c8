package org.einsum4j.cuda.algebra;

import org.einsum4j.cuda.ptx.Value;

/**
 * A maximum or a minimum. PTX's own skip a NaN, and the forms that keep it need sm_80.
 *
 * @param choice {@code max} or {@code min}
 */
record ExtremeSum(Semiring semiring, String choice, Value best) implements Sum {

  @Override
  public void add(Element term) {
    Value unordered = best.is("nan", term.real());
    best.set(unordered.select(best.constant(Double.NaN), best.typed(choice, term.real())));
  }

  @Override
  public void addProduct(Element a, Element b) {
    add(semiring.multiply(a, b));
  }

  @Override
  public Element total() {
    return Element.of(best);
  }
}
