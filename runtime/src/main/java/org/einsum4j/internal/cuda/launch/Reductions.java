package org.einsum4j.internal.cuda.launch;

import java.util.List;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;

/** Lays out the reduction kernel, which runs any step. */
final class Reductions {
  private static final int WARP = 32;
  private static final int THREADS_PER_MULTIPROCESSOR = 2048;

  /** A lane joins a team only for this many terms. */
  private static final int FEWEST_PER_LANE = 4;

  /** A second pass pays only where each thread is left with this many terms. */
  private static final int FEWEST_PER_SPLIT = 32;

  private static final int MOST_PER_LANE = 1024;

  private Reductions() {}

  static void run(Gpu gpu, Space space, KernelModule module) {
    List<Loop> loops = space.loops();
    Side larger =
        Side.SECOND.footprint(loops) > Side.FIRST.footprint(loops) ? Side.SECOND : Side.FIRST;
    List<Loop> summed = larger.ordered(loops);
    summed.removeIf(loop -> !loop.isSummed());
    boolean writesMost = Side.RESULT.footprint(loops) >= larger.footprint(loops);
    List<Loop> kept = (writesMost ? Side.RESULT : larger).ordered(loops);
    kept.removeIf(Loop::isSummed);
    int terms = Sizes.of(summed);
    int outputs = Sizes.of(kept);

    // Neighbouring lanes should read neighbouring elements.
    boolean alongSum = outputs < WARP || larger.nearest(summed) < larger.nearest(kept);
    int most = alongSum ? Math.min(WARP, terms / FEWEST_PER_LANE) : 1;
    int lanes = Integer.highestOneBit(Math.max(most, 1));
    int threads = gpu.hardware().multiprocessors() * THREADS_PER_MULTIPROCESSOR;
    int wanted = Math.min(threads / lanes / outputs, terms / lanes / FEWEST_PER_SPLIT);
    SplitSum sum = SplitSum.of(terms, outputs, wanted, lanes * MOST_PER_LANE, lanes);
    sum.run(
        gpu,
        space,
        kept,
        (part, written) ->
            queue(
                gpu,
                new Launch(module, part).loops("summed", summed),
                module,
                written,
                sum,
                lanes));
  }

  /** Writes the empty sum to each output of a step that has no summed loop. */
  static void fill(Gpu gpu, Space space, KernelModule module) {
    Launch launch = new Launch(module, space).noTerms("summed");
    queue(gpu, launch, module, Side.RESULT.ordered(space.loops()), new SplitSum(1, 0), 1);
  }

  private static void queue(
      Gpu gpu, Launch launch, KernelModule module, List<Loop> kept, SplitSum sum, int lanes) {
    int teams = Sizes.of(kept) * sum.splits();
    launch
        .loops("kept", kept)
        .set("laneBits", Integer.numberOfTrailingZeros(lanes))
        .set("teams", teams)
        .set("span", sum.span())
        .queue(gpu, Sizes.pieces(teams, module.number("threads") / lanes));
  }
}
