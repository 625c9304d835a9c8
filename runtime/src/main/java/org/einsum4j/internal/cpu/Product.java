package org.einsum4j.internal.cpu;

import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.loops.Space;

/**
 * Runs a contraction on register tiles. Blocks are packed straight from the operands' strides and
 * written straight to the result's, so no operand is ever transposed whole.
 */
public final class Product extends Job {
  private final ProductPlan plan;
  private final Kernels kernels;
  private final int splits;

  /** How far apart the results of a split sum's parts lie. */
  private final int splitStride;

  private Product(ProductPlan plan, Kernels kernels, int splits, int splitStride) {
    this.plan = plan;
    this.kernels = kernels;
    this.splits = splits;
    this.splitStride = splitStride;
  }

  /** Runs a step of two operands, unless its elements are used too seldom for tiles to pay. */
  public static boolean tryMultiply(Space space, int threads) {
    double terms = space.terms();
    if (terms < Kernels.SIMD_TERMS) {
      return false;
    }
    Matrices matrices = Matrices.of(space);
    if (matrices.rows().isEmpty() || matrices.columns().isEmpty() || matrices.depth().isEmpty()) {
      return false;
    }
    Kernels kernels = Kernels.forWork(terms);
    Tiles tiles = kernels.tiles(space.type(), space.semiring());
    SplitSum split = SplitSum.ifWorthwhile(matrices);
    ProductLayout layout = ProductLayout.cheapest(split == null ? matrices : split.parts, tiles);
    double cycles = layout.cycles(tiles);
    if (SweepPlan.cycles(space, tiles.lanes) * tiles.effort < cycles) {
      if (split != null) {
        split.release();
      }
      return false;
    }
    int used = threadsFor(cycles, threads);
    int splits = split == null ? 1 : split.count;
    ProductPlan plan = new ProductPlan(layout, tiles, splits, used);
    if (Tune.get("show", 0) == 1) Tune.show(plan, cycles, splits);
    new Product(plan, kernels, splits, split == null ? 0 : split.outputs)
        .run(plan.tasks(splits), used);
    if (split != null) {
      split.addUp(threads);
      split.release();
    }
    return true;
  }

  @Override
  void work() {
    long task = claim();
    if (task < 0) {
      return;
    }
    long columnBoxes = plan.columns.boxes();
    long batchBoxes = plan.batch.boxes();
    long rowBoxes = plan.rows.boxes();
    long depthBoxes = plan.depth.boxes();
    try (ProductWorker worker = new ProductWorker(plan, kernels)) {
      for (; task >= 0; task = claim()) {
        long chunk = task % plan.rowChunks;
        long rest = task / plan.rowChunks;
        long split = rest / columnBoxes / batchBoxes;
        worker.moveTo(rest / columnBoxes % batchBoxes, rest % columnBoxes);
        worker.multiply(
            cut(rowBoxes, plan.rowChunks, chunk),
            cut(rowBoxes, plan.rowChunks, chunk + 1),
            cut(depthBoxes, splits, split),
            cut(depthBoxes, splits, split + 1),
            (int) split * splitStride);
      }
    }
  }
}
