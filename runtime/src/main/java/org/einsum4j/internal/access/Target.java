package org.einsum4j.internal.access;

/**
 * Where a device computes, with the {@code einsum4j.device} override applied.
 *
 * @param threadCap the most threads that a call may use on the CPU, or {@link #ALL_THREADS}
 * @param ordinal which GPU, for {@link Kind#CUDA}
 */
public record Target(Kind kind, int threadCap, int ordinal) {
  public static final int ALL_THREADS = Integer.MAX_VALUE;

  /** The three ways to place a call. */
  public enum Kind {
    AUTO,
    CPU,
    CUDA
  }
}
