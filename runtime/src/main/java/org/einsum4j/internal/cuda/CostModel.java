package org.einsum4j.internal.cuda;

import org.einsum4j.DeviceException;
import org.einsum4j.internal.memory.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a call whose arguments are all on the heap is worth a trip to a GPU. The rates
 * are round figures for current hardware, not measurements, and the answer never depends on earlier
 * calls or free memory, so equal calls run on the same device and give the same bits.
 */
public final class CostModel {
  /** Float multiply-adds a second. */
  private static final double THREAD_RATE = 25e9;

  private static final double MULTIPROCESSOR_RATE = 100e9;

  /** Bytes a second between pageable memory and a GPU. */
  private static final double BUS_RATE = 8e9;

  /** Seconds that a GPU must save for its launches, and over many calls its start-up, to pay. */
  private static final double LEAST_SAVING = 2e-3;

  private CostModel() {}

  /**
   * The GPU to use, or null for the CPU. It looks for a driver only if an infinitely fast GPU would
   * pay, so a program of small or memory-bound calls never loads JCuda.
   *
   * @param type the type of the arithmetic
   * @param terms the multiply-adds of all steps
   * @param bytes the size of the operands, the addend and the result, which all cross the bus
   * @param threads how many the CPU would use
   */
  public static @Nullable Gpu choose(ElementType type, double terms, double bytes, int threads) {
    double work = terms * type.parts() * type.parts();
    boolean wide = type.part().bytes() == Long.BYTES;
    double cpuSeconds = work * (wide ? 2 : 1) / (threads * THREAD_RATE);
    double allowance = cpuSeconds - bytes / BUS_RATE - LEAST_SAVING;
    if (allowance <= 0 || !Machine.mayHaveGpu() || Gpu.count() == 0) {
      return null;
    }
    Gpu gpu;
    try {
      gpu = Gpu.of(0);
    } catch (DeviceException unusable) {
      return null; // Too old, or reserved by another process.
    }
    Hardware hardware = gpu.hardware();
    double gpuSeconds =
        work * slowdown(type, hardware) / (hardware.multiprocessors() * MULTIPROCESSOR_RATE);
    // The other half is left for intermediates and other programs.
    return gpuSeconds < allowance && bytes <= hardware.memory() / 2.0 ? gpu : null;
  }

  private static int slowdown(ElementType type, Hardware hardware) {
    return switch (type.part()) {
      case DOUBLE -> hardware.doubleSlowdown();
      case LONG -> 8; // A GPU builds a long product from four int ones.
      case INT -> 2;
      default -> 1;
    };
  }
}
