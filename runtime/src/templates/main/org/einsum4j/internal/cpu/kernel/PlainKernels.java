package org.einsum4j.internal.cpu.kernel;

import org.einsum4j.Semiring;
import org.einsum4j.internal.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** The kernels that need no Vector API. */
final class PlainKernels implements Kernels {
  static final Kernels INSTANCE = new PlainKernels();

  private PlainKernels() {}

  @Override
  public int lanes(ElementType type) {
    return 1;
  }

  @Override
  public Moves moves(ElementType type) {
    return switch (type) {
      // #each types
      case $TYPE$ -> new $Type$Moves(1, null);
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
    throw Kernels.noArithmetic(type, semiring);
  }

  @Override
  public @Nullable Strips strips(ElementType type, Semiring semiring) {
    // #each algebras where SEMIRING=SUM_PRODUCT and !complex
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return $Algebra$PlainStrips.INSTANCE;
    }
    // #end
    return null;
  }

  @Override
  public Tiles tiles(ElementType type, Semiring semiring) {
    // #each algebras
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return new $Algebra$Tiles();
    }
    // #end
    throw Kernels.noArithmetic(type, semiring);
  }
}
