package org.einsum4j.internal.cpu.kernel;

import org.einsum4j.Semiring;
import org.einsum4j.internal.memory.ElementType;

/** The kernels that need no Vector API. */
public class PlainKernels implements Kernels {
  static final Kernels INSTANCE = new PlainKernels();

  protected PlainKernels() {}

  @Override
  public int lanes(ElementType type) {
    return 1;
  }

  @Override
  public Moves moves(ElementType type) {
    return switch (type) {
      // #each types
      case $TYPE$ -> new $Type$Moves();
        // #end
    };
  }

  @Override
  public Rows rows(ElementType type, Semiring semiring) {
    // #each algebras
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return new $Algebra$Rows();
    }
    // #end
    throw noArithmetic(type, semiring);
  }

  @Override
  public Tiles tiles(ElementType type, Semiring semiring) {
    // #each algebras
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return new $Algebra$Tiles();
    }
    // #end
    throw noArithmetic(type, semiring);
  }

  private static IllegalArgumentException noArithmetic(ElementType type, Semiring semiring) {
    return new IllegalArgumentException(type + " has no " + semiring + " arithmetic");
  }
}
