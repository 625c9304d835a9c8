package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.VectorShape;
import org.einsum4j.Semiring;
import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.cpu.kernel.Rows;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.memory.ElementType;

/**
 * The kernels on the Vector API. To keep JDK 17 from boxing vectors, they use one species for each
 * type and no masked loads or stores, and their hot loops call no helpers.
 */
public final class SimdKernels implements Kernels {
  static final int VECTOR_BYTES = VectorShape.preferredShape().vectorBitSize() / Byte.SIZE;

  @Override
  public int lanes(ElementType type) {
    return VECTOR_BYTES / type.bytes();
  }

  @Override
  public Moves moves(ElementType type) {
    return switch (type) {
      // #each types where !narrow
      case $TYPE$ -> $Type$SimdMoves.create();
      // #end
      default -> Kernels.plain().moves(type);
    };
  }

  @Override
  public Rows rows(ElementType type, Semiring semiring) {
    // #each algebras
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return $Algebra$SimdRows.create();
    }
    // #end
    throw Kernels.noArithmetic(type, semiring);
  }

  @Override
  public Tiles tiles(ElementType type, Semiring semiring) {
    // #each algebras
    if (type == ElementType.$TYPE$ && semiring == Semiring.$SEMIRING$) {
      return $Algebra$SimdTiles.create();
    }
    // #end
    throw Kernels.noArithmetic(type, semiring);
  }
}
