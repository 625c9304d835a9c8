package org.einsum4j.internal.cuda.launch;

import java.util.List;
import org.einsum4j.internal.loops.Loop;

/** The arithmetic of laying out a launch. */
final class Sizes {
  /** The most elements of partial results, or of an operand's copy. */
  static final int MOST_SCRATCH = 1 << 26;

  private Sizes() {}

  /** How many turns the loops make together, which must be fewer than 2^31. */
  static int of(List<Loop> loops) {
    int size = 1;
    for (Loop loop : loops) {
      size = Math.multiplyExact(size, loop.extent());
    }
    return size;
  }

  /** How many pieces of a length cover a size. */
  static int pieces(long size, long length) {
    return Math.toIntExact((size + length - 1) / length);
  }
}
