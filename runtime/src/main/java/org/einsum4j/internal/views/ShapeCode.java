package org.einsum4j.internal.views;

import org.einsum4j.internal.memory.View;

/**
 * A small shape as one number, so that an unrolled nest checks a tensor with one comparison. In
 * hexadecimal it is a 1 and then three digits for each extent.
 */
public final class ShapeCode {
  /** For what has no code. */
  public static final long NONE = 0;

  private static final int BITS = 12;

  private ShapeCode() {}

  public static long of(int[] shape) {
    long code = shape.length * BITS < Long.SIZE ? 1 : NONE;
    for (int extent : shape) {
      code = code == NONE || extent >>> BITS != 0 ? NONE : code << BITS | extent;
    }
    return code;
  }

  /** The code of a view's shape, if it is row-major and on the heap. */
  public static long ofDenseOnHeap(View view) {
    return view.storage().getClass().isArray() && Layouts.isDense(view) ? of(view.shape()) : NONE;
  }
}
