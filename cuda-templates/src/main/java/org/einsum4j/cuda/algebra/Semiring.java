package org.einsum4j.cuda.algebra;

import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Value;

/** What "sum" and "product" mean. The names are the runtime's. */
public enum Semiring {
  SUM_PRODUCT(0),
  MAX_PLUS(Double.NEGATIVE_INFINITY),
  MIN_PLUS(Double.POSITIVE_INFINITY),
  MAX_PRODUCT(0),
  LOG_SUM_EXP(Double.NEGATIVE_INFINITY);

  private final double zero;

  Semiring(double zero) {
    this.zero = zero;
  }

  /** The empty sum, as a literal. Its product with itself is itself, so it can pad a tile. */
  public Element zero(Code code, Format format) {
    return format.constant(code, zero);
  }

  public Element multiply(Element a, Element b) {
    if (a.isComplex()) {
      Value crossed = a.imaginary().times(b.imaginary()).negated();
      return Element.of(
          a.real().timesPlus(b.real(), crossed),
          a.real().timesPlus(b.imaginary(), a.imaginary().times(b.real())));
    }
    boolean adds = this != SUM_PRODUCT && this != MAX_PRODUCT;
    return Element.of(adds ? a.real().plus(b.real()) : a.real().times(b.real()));
  }

  public Element add(Element a, Element b) {
    Sum sum = sumFrom(a);
    sum.add(b);
    return sum.total();
  }

  /** A running sum that starts at a value. */
  public Sum sumFrom(Element start) {
    return switch (this) {
      case SUM_PRODUCT -> new OrdinarySum(start.copy());
      case MAX_PLUS, MAX_PRODUCT -> new ExtremeSum(this, "max", start.real().copy());
      case MIN_PLUS -> new ExtremeSum(this, "min", start.real().copy());
      case LOG_SUM_EXP -> new LogSum(start.real().copy(), start.real().constant(1).copy());
    };
  }
}
