package org.einsum4j.internal.cuda.launch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.einsum4j.Semiring;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.cuda.launch.StepKernels.Kind;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;
import org.einsum4j.internal.memory.View;

/** Queues steps on a GPU, which holds their operands and results. Nothing here waits. */
public final class Launcher {
  private Launcher() {}

  /** Runs a step with the kernels that were generated for it. */
  public static void run(Gpu gpu, Space space, StepKernels kernels) {
    Space wide = WideMoves.of(space);
    double terms = terms(space);
    if (wide != null) {
      run(gpu, wide);
    } else if (terms == 1 && kernels.has(Kind.MAP)) {
      place(gpu, space, kernels);
    } else if (terms > Integer.MAX_VALUE) {
      runInTurns(gpu, space, kernels);
    } else if (!kernels.has(Kind.CONTRACTION)
        || !Contractions.tryRun(gpu, space, kernels.all(Kind.CONTRACTION))) {
      Reductions.run(gpu, space, kernels.only(Kind.REDUCTION));
    }
  }

  /** Runs a step that no equation shapes: a copy, a cast, or the scaling of an addend. */
  public static void run(Gpu gpu, Space space) {
    run(gpu, space, BuiltInKernels.of(space));
  }

  /** Sets every element of a view, which may be empty, to the semiring's zero. */
  public static void fill(Gpu gpu, View view, Semiring semiring) {
    for (int extent : view.shape()) {
      if (extent == 0) {
        return;
      }
    }
    KernelModule module = BuiltInKernels.of(view.type(), semiring).only(Kind.REDUCTION);
    Reductions.fill(gpu, Space.copying(view, view), module);
  }

  /** How many terms each output has. */
  private static double terms(Space space) {
    double terms = 1;
    for (Loop loop : space.loops()) {
      terms *= loop.isSummed() ? loop.extent() : 1;
    }
    return terms;
  }

  private static void place(Gpu gpu, Space space, StepKernels kernels) {
    if (!kernels.has(Kind.TRANSPOSITION)
        || !Transpositions.tryRun(gpu, space, kernels.only(Kind.TRANSPOSITION))) {
      KernelModule module = kernels.only(Kind.MAP);
      List<Loop> kept = Side.RESULT.ordered(space.loops());
      new Launch(module, space)
          .loops("kept", kept)
          .queue(gpu, Sizes.pieces(Sizes.of(kept), module.number("span")));
    }
  }

  /**
   * Broadcasting can make a sum too long for a kernel's 32-bit index. Its shortest loop then runs
   * here, and each turn adds to the result.
   */
  private static void runInTurns(Gpu gpu, Space space, StepKernels kernels) {
    Loop outer =
        space.loops().stream()
            .filter(Loop::isSummed)
            .min(Comparator.comparingInt(Loop::extent))
            .orElseThrow();
    List<Loop> inner = new ArrayList<>(space.loops());
    inner.remove(outer);
    Operand second = space.second();
    for (int turn = 0; turn < outer.extent(); turn++) {
      Space part =
          new Space(
              space.semiring(),
              inner,
              moved(space.first(), turn * outer.first()),
              second == null ? null : moved(second, turn * outer.second()),
              space.result(),
              space.scale(),
              space.accumulate() || turn > 0);
      run(gpu, part, kernels);
    }
  }

  private static Operand moved(Operand operand, int elements) {
    return new Operand(
        operand.type(),
        operand.storage(),
        operand.offset() + elements,
        operand.unsigned(),
        operand.conjugate());
  }
}
