package org.einsum4j.internal.cpu.simd;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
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

  /** The elements from one look at the clock to the next. */
  private static final int INTERVAL = 1 << 17;

  /** A rest is this many times as long as the drill before it, however slow that was. */
  private static final int REST = 3;

  /** A kernel that is still slow after this much drill lacks instructions on this processor. */
  private static final long MOST_NANOS = 1_500_000_000;

  private static final int CALLS = 8;

  /** A compiled call takes under half of this, and a cold one many times as long. */
  private static final long QUICK_NANOS = 500;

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
    private final AtomicBoolean drilling = new AtomicBoolean();
    private Object scratch = this;
    private long untilLook = DEMAND;
    private long restEnds = System.nanoTime();
    private long drilledNanos;
    private boolean done;

    Practice(int channels) {
      this.channels = channels;
    }

    boolean isDone(long elements) {
      if (!done && drilledNanos < MOST_NANOS && (untilLook -= elements) <= 0) {
        untilLook = INTERVAL;
        if (System.nanoTime() - restEnds >= 0 && drilling.compareAndSet(false, true)) {
          scratch = drilledNanos == 0 ? type.newArray(STAGE) : scratch;
          long nanos = drill();
          done |= nanos < CALLS * QUICK_NANOS && makesNoGarbage();
          drilledNanos += nanos;
          // The first drill also loads classes, which says nothing about the next.
          restEnds = System.nanoTime() + REST * (drilledNanos == nanos ? 0 : nanos);
          drilling.set(false);
        }
      }
      return done;
    }

    /** A kernel that boxes only a few vectors is quick in a drill, and slow in earnest. */
    private boolean makesNoGarbage() {
      try {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        drill();
        return threads.getCurrentThreadAllocatedBytes() == before;
      } catch (RuntimeException | LinkageError notHotSpot) {
        return true;
      }
    }

    private long drill() {
      Shuffles kernels = kernels();
      long start = System.nanoTime();
      for (int call = 0; call < CALLS; call++) {
        if (channels == STRIPS) {
          kernels.transpose(scratch, 0, STRIP, scratch, scratch, 0, STRIP, STRIP);
        } else {
          kernels.split(channels, scratch, 0, scratch, 0, STRIP, STRIP);
        }
      }
      return System.nanoTime() - start;
    }
  }
}
