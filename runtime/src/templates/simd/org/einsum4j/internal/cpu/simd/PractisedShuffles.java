package org.einsum4j.internal.cpu.simd;

import org.einsum4j.internal.cpu.kernel.Shuffles;
import org.einsum4j.internal.memory.ElementType;

/**
 * Declines work until the JIT has compiled the kernel for it, since scalar code is only twice as
 * slow as a compiled kernel and a hundred times as quick as a cold one. A kernel that is much in
 * demand is drilled on scratch now and then, until it proves quick. Both ways move the same bits.
 */
final class PractisedShuffles implements Shuffles {
  /** A program that transposes fewer elements than this pays nothing for practice. */
  private static final int DEMAND = 1 << 25;

  /** The elements from one drill to the next, which take several times as long as it does. */
  private static final int INTERVAL = 1 << 18;

  /** A kernel that is still slow after so many drills lacks instructions on this processor. */
  private static final int MOST_DRILLS = 20_000;

  private static final int CALLS = 8;
  private static final int LENGTH = 2 * STRIP;

  /** A compiled call takes a tenth of this, and a cold one several times as long. */
  private static final long QUICK_NANOS = 1000;

  /** Stands for the strip's kernel among those for each number of channels. */
  private static final int STRIPS = 0;

  private final ElementType type;
  private final Practice[] practices = new Practice[5];

  PractisedShuffles(ElementType type) {
    this.type = type;
    for (int channels = 0; channels < practices.length; channels++) {
      practices[channels] = new Practice(channels);
    }
  }

  @Override
  public boolean transpose(
      Object from,
      int fromAt,
      int fromStep,
      Object stage,
      Object to,
      int toAt,
      int toStep,
      int width) {
    return practices[STRIPS].isDone(STRIP * (long) width)
        && kernels().transpose(from, fromAt, fromStep, stage, to, toAt, toStep, width);
  }

  @Override
  public boolean split(
      int channels, Object from, int fromAt, Object to, int toAt, int toStep, int n) {
    return practices[channels].isDone(channels * (long) n)
        && kernels().split(channels, from, fromAt, to, toAt, toStep, n);
  }

  @Override
  public boolean join(
      int channels, Object from, int fromAt, int fromStep, Object to, int toAt, int n) {
    return practices[channels].isDone(channels * (long) n)
        && kernels().join(channels, from, fromAt, fromStep, to, toAt, n);
  }

  private Shuffles kernels() {
    return SimdKernels.shuffles(type);
  }

  /** One kernel's progress. Threads may lose each other's counts, which only delays it. */
  private final class Practice {
    private final int channels;
    private long untilDrill = DEMAND;
    private int drills;
    private boolean done;

    Practice(int channels) {
      this.channels = channels;
    }

    boolean isDone(long elements) {
      if (!done && drills < MOST_DRILLS && (untilDrill -= elements) <= 0) {
        untilDrill = INTERVAL;
        drills++;
        done |= drill() < CALLS * QUICK_NANOS;
      }
      return done;
    }

    private long drill() {
      Shuffles kernels = kernels();
      Object scratch = type.newArray(STAGE);
      long start = System.nanoTime();
      for (int call = 0; call < CALLS; call++) {
        if (channels == STRIPS) {
          kernels.transpose(scratch, 0, LENGTH, scratch, scratch, 0, STRIP, LENGTH);
        } else {
          kernels.split(channels, scratch, 0, scratch, 0, LENGTH, LENGTH);
        }
      }
      return System.nanoTime() - start;
    }
  }
}
