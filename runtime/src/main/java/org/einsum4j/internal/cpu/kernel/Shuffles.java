package org.einsum4j.internal.cpu.kernel;

/**
 * Transpositions of one element type inside vectors, for any thread. Each says whether it did the
 * work, which is otherwise left to scalar code. Lengths are at least {@link #STRIP}.
 */
public interface Shuffles {
  /** The rows of a strip. */
  int STRIP = 16;

  /** The elements of a stage. An odd number of vectors spreads its rows over the cache's sets. */
  int STAGE = STRIP * 9 * STRIP;

  /**
   * Turns a strip of contiguous rows into columns, by way of a stage that it overwrites. The width
   * is a multiple of {@link #STRIP}.
   */
  boolean transpose(
      Object from,
      int fromAt,
      int fromStep,
      Object stage,
      Object to,
      int toAt,
      int toStep,
      int width);

  /** Splits 2 to 4 interleaved channels into planes of {@code n}. */
  boolean split(int channels, Object from, int fromAt, Object to, int toAt, int toStep, int n);

  /** Interleaves 2 to 4 planes of {@code n}. */
  boolean join(int channels, Object from, int fromAt, int fromStep, Object to, int toAt, int n);
}
