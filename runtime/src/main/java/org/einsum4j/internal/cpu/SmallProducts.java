package org.einsum4j.internal.cpu;

import java.util.List;
import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;
import org.jspecify.annotations.Nullable;

/**
 * Small row-major products, or a batch of them, which tiles can take where they lie. They would
 * spend as long on choosing blocks and filling buffers as on their arithmetic.
 *
 * <p>In a dense batch, rows may even be narrower than a vector. Tiles then read and write past each
 * row, and the next rows overwrite what they wrote. A task's last products, which have no next rows
 * of their own, go through padded copies.
 */
final class SmallProducts extends Job {
  private static final int MOST_TERMS = 1 << 18;

  /** Smaller products are quicker with vectors along the batch. */
  private static final int LEAST_TERMS = 27;

  private static final int NARROW_PRODUCTS_PER_TASK = 256;
  private static final int TERMS_PER_TASK = 1 << 16;

  private final Matrices matrices;
  private final Kernels kernels;
  private final Loop batch;
  private final Loop rows;
  private final Loop columns;
  private final Loop depth;

  private SmallProducts(Matrices matrices, Kernels kernels) {
    this.matrices = matrices;
    this.kernels = kernels;
    batch = matrices.batch().isEmpty() ? Loop.NONE : matrices.batch().get(0);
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
    double terms = (double) rows.extent() * columns.extent() * depth.extent();
    return terms <= MOST_TERMS
        && terms >= LEAST_TERMS
        && depth.first() == 1
        && depth.extent() <= tiles.deepest
        && columns.second() == 1
        && columns.result() == 1
        && (tiles.lanes == 1 ? columns.extent() >= 16 : !isNarrow(tiles) || mayOverrun())
        && space.scale() == null
        && space.first().isPlain(space.type())
        && matrices.b().isPlain(space.type())
        && space.result().isPlain(space.type());
  }

  private boolean isNarrow(Tiles tiles) {
    return columns.extent() < tiles.lanes;
  }

  private boolean mayOverrun() {
    return !matrices.space().accumulate()
        && rows.result() == columns.extent()
        && batch.result() == rows.extent() * columns.extent()
        && batch.second() > 0;
  }

  void multiply(Tiles tiles, int threads) {
    double vectors =
        (double) batch.extent()
            * rows.extent()
            * Math.ceil((double) columns.extent() / tiles.lanes);
    int tasks = (batch.extent() - 1) / productsPerTask(tiles) + 1;
    run(tasks, threadsFor(vectors * depth.extent() * tiles.effort, threads));
  }

  private int productsPerTask(Tiles tiles) {
    int terms = rows.extent() * columns.extent() * depth.extent();
    return isNarrow(tiles) ? NARROW_PRODUCTS_PER_TASK : Math.max(1, TERMS_PER_TASK / terms);
  }

  @Override
  void work() {
    Space space = matrices.space();
    Tiles tiles = describe(depth.second());
    int each = productsPerTask(tiles);
    int padded =
        isNarrow(tiles) ? (tiles.lanes - 1) / Math.min(batch.second(), batch.result()) + 1 : 0;
    Tiles apart = isNarrow(tiles) ? describePadded(tiles.lanes) : tiles;
    Moves moves = isNarrow(tiles) ? kernels.moves(space.type()) : null;
    for (Claim claim = new Claim(); claim.nextTask(); ) {
      int start = (int) claim.task * each;
      int end = start + Math.min(each, batch.extent() - start);
      for (int n = start; n < end; n++) {
        int aAt = space.first().offset() + n * batch.first();
        int bAt = matrices.b().offset() + n * batch.second();
        int cAt = space.result().offset() + n * batch.result();
        if (n < end - padded || moves == null) {
          tiles.aAt = aAt;
          tiles.bAt = bAt;
          tiles.cAt = cAt;
          tiles.multiply();
        } else {
          apart.aAt = aAt;
          multiplyPadded(apart, moves, bAt, cAt);
        }
      }
    }
  }

  private void multiplyPadded(Tiles tiles, Moves moves, int bAt, int cAt) {
    Space space = matrices.space();
    moves.copyRows(
        matrices.b().storage(),
        bAt,
        depth.second(),
        tiles.b,
        0,
        tiles.lanes,
        columns.extent(),
        depth.extent());
    tiles.multiply();
    moves.copyRows(tiles.c, 0, 0, space.result().storage(), cAt, 0, batch.result(), 1);
  }

  private Tiles describePadded(int lanes) {
    Tiles tiles = describe(lanes);
    tiles.b = matrices.space().type().newArray(depth.extent() * lanes);
    tiles.c = matrices.space().type().newArray(batch.result() + lanes);
    return tiles;
  }

  private Tiles describe(int bStep) {
    Space space = matrices.space();
    Tiles tiles = kernels.tiles(space.type(), space.semiring());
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
    Panels panels = Panels.of(Math.max(columns.extent(), tiles.lanes), tiles);
    tiles.reservePanels(panels.full() + 2);
    panels.listInPlace(tiles, 0, bStep, 0);
    return tiles;
  }
}
