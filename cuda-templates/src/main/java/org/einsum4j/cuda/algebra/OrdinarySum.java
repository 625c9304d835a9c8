package org.einsum4j.cuda.algebra;

/** A sum of real or complex numbers, by fused multiply-adds. */
record OrdinarySum(Element total) implements Sum {

  @Override
  public void add(Element term) {
    total.real().increase(term.real());
    if (total.isComplex()) {
      total.imaginary().increase(term.imaginary());
    }
  }

  @Override
  public void addProduct(Element a, Element b) {
    total.real().addProduct(a.real(), b.real());
    if (total.isComplex()) {
      total.real().addProduct(a.imaginary().negated(), b.imaginary());
      total.imaginary().addProduct(a.real(), b.imaginary());
      total.imaginary().addProduct(a.imaginary(), b.real());
    }
  }
}
