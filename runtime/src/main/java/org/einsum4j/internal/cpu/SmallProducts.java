package org.einsum4j.internal.cpu;

import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;

/**
 * Small row-major products, or a batch of them, which tiles can take where they lie. They would
 * spend as long on choosing blocks and filling buffers as on their arithmetic.
 */
final class SmallProducts extends Job {
  private static final int MOST_TERMS = 1 << 18;
  private static final int TERMS_PER_TASK = 1 << 16;

  /** Without SIMD, shorter rows are quicker with vectors along the batch. */
  private static final int LEAST_SCALAR_COLUMNS = 16;

  private final PlainProduct product;
  private final Kernels kernels;
  private final int productsPerTask;

  private SmallProducts(PlainProduct product, Kernels kernels) {
    this.product = product;
    this.kernels = kernels;
    productsPerTask = (int) Math.max(1, TERMS_PER_TASK / product.termsEach());
  }

  /** Runs the product, if it is of this kind. */
  static boolean tryMultiply(PlainProduct product, Kernels kernels, Tiles tiles, int threads) {
    if (product.termsEach() > MOST_TERMS
        || product.depth().first() != 1
        || product.depth().extent() > tiles.deepest
        || product.columns().second() != 1
        || product.columns().extent() < (tiles.lanes == 1 ? LEAST_SCALAR_COLUMNS : tiles.lanes)) {
      return false;
    }
    SmallProducts job = new SmallProducts(product, kernels);
    int tasks = (product.batch().extent() - 1) / job.productsPerTask + 1;
    job.run(tasks, threadsFor(product.vectorTerms(tiles.lanes) * tiles.effort, threads));
    return true;
  }

  @Override
  void work() {
    Space space = product.space();
    Loop batch = product.batch();
    Tiles tiles = describe();
    for (Claim claim = new Claim(); claim.nextTask(); ) {
      int start = (int) claim.task * productsPerTask;
      int end = start + Math.min(productsPerTask, batch.extent() - start);
      for (int n = start; n < end; n++) {
        tiles.aAt = space.first().offset() + n * batch.first();
        tiles.bAt = product.b().offset() + n * batch.second();
        tiles.cAt = space.result().offset() + n * batch.result();
        tiles.multiply();
      }
    }
  }

  private Tiles describe() {
    Space space = product.space();
    Loop rows = product.rows();
    Tiles tiles = kernels.tiles(space.type(), space.semiring());
    tiles.a = space.first().storage();
    tiles.b = product.b().storage();
    tiles.c = space.result().storage();
    tiles.accumulate = space.accumulate();
    tiles.depth = product.depth().extent();
    tiles.rows = rows.extent();
    tiles.reserveRows(tiles.rows);
    for (int row = 0; row < tiles.rows; row++) {
      tiles.aRows[row] = row * rows.first();
      tiles.cRows[row] = row * rows.result();
    }
    tiles.repeatLastRow();
    Panels panels = Panels.of(product.columns().extent(), tiles);
    tiles.reservePanels(panels.full() + 2);
    panels.listInPlace(tiles, 0, product.depth().second(), 0);
    return tiles;
  }
}
