package org.einsum4j.internal.cuda.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;

/** Lays out the contraction kernel: orders the loops, picks a tile and splits the sum. */
final class Contractions {
  /** With fewer rows or columns, or a smaller matrix, too little is shared to pay for a tile. */
  private static final int FEWEST_LINES = 4;

  private static final int SMALLEST_MATRIX = 64;

  /** How many neighbours fill one 32-byte sector of memory, as floats. */
  private static final int SECTOR = 8;

  private static final int FEWEST_PER_SPLIT = 128;
  private static final int MOST_PER_SPLIT = 8192;

  /** Enough for a multiprocessor to compute while some of them wait. */
  private static final int THREADS_PER_MULTIPROCESSOR = 512;

  // Estimates from counting instructions, in multiply-adds: to carry one element of an operand to
  // the registers, and to write one of the result.
  private static final int LOAD_COST = 16;
  private static final int STORE_COST = 32;

  private final Gpu gpu;
  private final Space space;
  private final Tiling tiling;
  private final List<Loop> summed;

  private Contractions(Gpu gpu, Space space, Tiling tiling, List<Loop> summed) {
    this.gpu = gpu;
    this.space = space;
    this.tiling = tiling;
    this.summed = summed;
  }

  /** Queues a step with two operands, unless it is too thin for any tile. */
  static boolean tryRun(Gpu gpu, Space space, List<KernelModule> modules) {
    List<Loop> rows = new ArrayList<>();
    List<Loop> columns = new ArrayList<>();
    List<Loop> batch = new ArrayList<>();
    List<Loop> summed = new ArrayList<>();
    for (Loop loop : Side.RESULT.ordered(space.loops())) {
      List<Loop> role = loop.second() == 0 ? rows : loop.first() == 0 ? columns : batch;
      (loop.isSummed() ? summed : role).add(loop);
    }
    int height = Sizes.of(rows);
    int width = Sizes.of(columns);
    int terms = Sizes.of(summed);
    if (terms == 1 || Math.min(height, width) < FEWEST_LINES || height * width < SMALLEST_MATRIX) {
      return false;
    }
    Tiling tiling =
        new Tiling(
            arranged(space, rows, Side.FIRST, Side.RESULT, terms >= width),
            arranged(space, columns, Side.SECOND, Side.RESULT, terms >= height),
            batch);
    summed = arranged(space, summed, Side.FIRST, Side.SECOND, height >= width);
    new Contractions(gpu, space, tiling, summed).run(modules);
    return true;
  }

  /**
   * Orders loops that two tensors share. A tensor has a say only if its densest loop is among them.
   * If both have, one sector's worth of the larger one's loop goes first, and the other's next.
   */
  private static List<Loop> arranged(
      Space space, List<Loop> loops, Side one, Side other, boolean oneIsLarger) {
    Side larger = oneIsLarger ? one : other;
    Side smaller = oneIsLarger ? other : one;
    if (smaller.nearest(loops) > smaller.nearest(space.loops())) {
      return larger.ordered(loops);
    }
    if (larger.nearest(loops) > larger.nearest(space.loops())) {
      return smaller.ordered(loops);
    }
    Loop lead = larger.ordered(loops).get(0);
    List<Loop> ordered = smaller.ordered(loops);
    if (!lead.equals(ordered.get(0))) {
      ordered.remove(lead);
      if (lead.extent() > SECTOR && lead.extent() % SECTOR == 0) {
        ordered.add(1, stepped(lead, lead.extent() / SECTOR, SECTOR));
        lead = stepped(lead, SECTOR, 1);
      }
      ordered.add(0, lead);
    }
    return ordered;
  }

  private static Loop stepped(Loop loop, int extent, int step) {
    return new Loop(0, extent, loop.first() * step, loop.second() * step, loop.result() * step);
  }

  private void run(List<KernelModule> modules) {
    KernelModule module = cheapest(modules);
    SplitSum sum = split(module);
    sum.run(
        gpu,
        space,
        tiling.loops(),
        (part, loops) -> {
          Tiling written = tiling.with(loops);
          Launch launch = new Launch(module, part).loops("summed", summed).set("span", sum.span());
          launch.flag(
              "resultAlongColumns",
              Side.RESULT.nearest(written.columns()) < Side.RESULT.nearest(written.rows()));
          Operand second = requireNonNull(space.second());
          launch
              .flag("firstAlongSum", alongSum(Side.FIRST, tiling.rows()))
              .flag("secondAlongSum", alongSum(Side.SECOND, tiling.columns()))
              .flag(
                  "vectors",
                  hasVectors(Side.FIRST, space.first(), tiling.rows(), module.number("firstRun"))
                      && hasVectors(
                          Side.SECOND, second, tiling.columns(), module.number("secondRun")));
          written.queue(gpu, launch, module.number("rows"), module.number("columns"), sum.splits());
        });
  }

  /** Whether an operand's runs lie along the sum, rather than along its rows or columns. */
  private boolean alongSum(Side side, List<Loop> lines) {
    return side.distance(summed.get(0)) < side.distance(lines.get(0));
  }

  private boolean hasVectors(Side side, Operand operand, List<Loop> lines, int run) {
    Loop along = (alongSum(side, lines) ? summed : lines).get(0);
    return run == 1 || side.hasVectors(along, run, space.loops(), operand.offset());
  }

  private KernelModule cheapest(List<KernelModule> modules) {
    KernelModule best = modules.get(0);
    double least = Double.POSITIVE_INFINITY;
    for (KernelModule module : modules) {
      double cost = cost(module);
      if (cost < least) {
        least = cost;
        best = module;
      }
    }
    return best;
  }

  /** The work of the busiest multiprocessor. */
  private double cost(KernelModule module) {
    int height = module.number("rows");
    int width = module.number("columns");
    int depth = module.number("depth");
    SplitSum sum = split(module);
    long blocks = (long) tiling.tiles(height, width) * sum.splits();
    double terms = (double) Sizes.pieces(sum.span(), depth) * depth;
    int stores = sum.splits() == 1 ? 1 : 2;
    double block =
        terms * (height * width + LOAD_COST * (height + width))
            + stores * STORE_COST * height * width;
    return block * Sizes.pieces(blocks, gpu.hardware().multiprocessors());
  }

  private SplitSum split(KernelModule module) {
    int terms = Sizes.of(summed);
    int threads = gpu.hardware().multiprocessors() * THREADS_PER_MULTIPROCESSOR;
    int tiles = tiling.tiles(module.number("rows"), module.number("columns"));
    int wanted = Math.min(threads / module.number("threads") / tiles, terms / FEWEST_PER_SPLIT);
    return SplitSum.of(terms, tiling.outputs(), wanted, MOST_PER_SPLIT, module.number("depth"));
  }
}
