package org.einsum4j.internal.cpu;

import java.util.List;
import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;
import org.jspecify.annotations.Nullable;

/**
 * Small row-major products, or a batch of them, which tiles can take where they lie. They would
 * spend as long on choosing blocks and filling buffers as on their arithmetic.
 */
final class SmallProducts extends Job {
  private static final int MOST_TERMS = 1 << 18;
  private static final Loop SINGLE = new Loop(0, 1, 0, 0, 0);

  private final Matrices matrices;
  private final Kernels kernels;
  private final Loop batch;
  private final Loop rows;
  private final Loop columns;
  private final Loop depth;

  private SmallProducts(Matrices matrices, Kernels kernels) {
    this.matrices = matrices;
    this.kernels = kernels;
    batch = matrices.batch().isEmpty() ? SINGLE : matrices.batch().get(0);
    rows = matrices.rows().get(0);
    columns = matrices.columns().get(0);
    depth = matrices.depth().get(0);
  }

  /** The job for a product of this kind, with either operand as A. */
  static @Nullable SmallProducts ifSuited(Matrices given, Kernels kernels, Tiles tiles) {
    List<Loop> loops = given.space().loops();
    if (given.batch().size() > 1 || loops.size() != given.batch().size() + 3) {
      return null;
    }
    Matrices matrices = given.rows().get(0).result() == 1 ? given.exchanged() : given;
    SmallProducts products = new SmallProducts(matrices, kernels);
    return products.suit(tiles) ? products : null;
  }

  private boolean suit(Tiles tiles) {
    Space space = matrices.space();
    return (double) rows.extent() * columns.extent() * depth.extent() <= MOST_TERMS
        && depth.first() == 1
        && depth.extent() <= tiles.deepest
        && columns.second() == 1
        && columns.result() == 1
        && columns.extent() >= Math.max(tiles.lanes, 4)
        && space.scale() == null
        && space.first().isPlain(space.type())
        && matrices.b().isPlain(space.type())
        && space.result().isPlain(space.type());
  }

  void multiply(Tiles tiles, int threads) {
    double cycles = matrices.space().terms() * tiles.effort / tiles.lanes;
    run(batch.extent(), threadsFor(cycles, threads));
  }

  @Override
  void work() {
    Space space = matrices.space();
    Tiles tiles = describe(kernels.tiles(space.type(), space.semiring()));
    for (Claim claim = new Claim(); claim.nextTask(); ) {
      int n = (int) claim.task;
      tiles.aAt = space.first().offset() + n * batch.first();
      tiles.bAt = matrices.b().offset() + n * batch.second();
      tiles.cAt = space.result().offset() + n * batch.result();
      tiles.multiply();
    }
  }

  private Tiles describe(Tiles tiles) {
    Space space = matrices.space();
    tiles.a = space.first().storage();
    tiles.b = matrices.b().storage();
    tiles.c = space.result().storage();
    tiles.accumulate = space.accumulate();
    tiles.depth = depth.extent();
    tiles.rows = rows.extent();
    tiles.reserveRows(tiles.rows);
    for (int row = 0; row < tiles.rows; row++) {
      tiles.aRows[row] = row * rows.first();
      tiles.cRows[row] = row * rows.result();
    }
    tiles.repeatLastRow();
    Panels panels = Panels.of(columns.extent(), tiles);
    tiles.reservePanels(panels.full() + 2);
    panels.listInPlace(tiles, 0, depth.second(), 0);
    return tiles;
  }
}
