package org.einsum4j.cuda.algebra;

/** A semiring's running sum, in registers. */
public interface Sum {

  void add(Element term);

  void addProduct(Element a, Element b);

  Element total();
}
