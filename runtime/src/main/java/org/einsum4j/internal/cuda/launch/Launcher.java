package org.einsum4j.internal.cuda.launch;

import org.einsum4j.Semiring;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.loops.Space;
import org.einsum4j.internal.memory.View;

/** Queues steps on a GPU, which holds their operands and results. Nothing here waits. */
public final class Launcher {
  private Launcher() {}

  /** Runs a step with the kernels that were generated for it. */
  public static void run(Gpu gpu, Space space, StepKernels kernels) {
    throw new UnsupportedOperationException();
  }

  /** Runs a step that no equation shapes: a copy, a cast, or the scaling of an addend. */
  public static void run(Gpu gpu, Space space) {
    throw new UnsupportedOperationException();
  }

  /** Sets every element of a view, which may be empty, to the semiring's zero. */
  public static void fill(Gpu gpu, View view, Semiring semiring) {
    throw new UnsupportedOperationException();
  }
}
