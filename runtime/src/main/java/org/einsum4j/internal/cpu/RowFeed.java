package org.einsum4j.internal.cpu;

import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.cpu.kernel.Tiles;
import org.einsum4j.internal.loops.Operand;
import org.jspecify.annotations.Nullable;

/**
 * Gives one thread's tiles a block of A as contiguous rows, and tells them where those lie in C.
 */
final class RowFeed {
  private final ProductPlan plan;
  private final Tiles tiles;
  private final Operand seen;
  private final @Nullable Mover packer;
  private boolean holdsBlock;
  private int packedFrom;

  RowFeed(ProductPlan plan, Tiles tiles, Moves moves, Buffer buffer) {
    this.plan = plan;
    this.tiles = tiles;
    Operand a = plan.layout.matrices().space().first();
    seen = plan.packsA ? buffer.carve(room(plan, tiles)) : a;
    int rank = plan.rows.loops.length + plan.depth.loops.length;
    packer = plan.packsA ? Mover.reading(moves, a, seen, rank) : null;
    tiles.a = seen.storage();
    tiles.reserveRows(plan.rows.volume());
  }

  /** The elements of scratch that a packed block needs. */
  static int room(ProductPlan plan, Tiles tiles) {
    return plan.packsA ? plan.rows.volume() * (plan.depth.volume() + 2 * tiles.lanes) : 0;
  }

  /** Lists the rows for boxes of new extents. Buffered sums have rows of {@code sumsRow}. */
  void reshape(Grid.Box rows, Grid.Box depth, int sumsRow) {
    holdsBlock = false;
    int count = rows.volume();
    tiles.rows = count;
    tiles.depth = depth.volume();
    if (packer == null) {
      rows.listOffsets(Side.FIRST, 0, tiles.aRows);
    } else {
      // An odd number of vectors spreads the rows over the cache's sets.
      int vectors = Buffer.roundUp(tiles.depth, tiles.lanes) / tiles.lanes;
      int step = vectors == 1 ? tiles.depth : (vectors | 1) * tiles.lanes;
      packer.clear().axes(depth, 0, Side.FIRST, 1).axes(rows, 0, Side.FIRST, step);
      listEvenly(tiles.aRows, count, step);
    }
    if (plan.direct) {
      rows.listOffsets(Side.RESULT, 0, tiles.cRows);
    } else {
      listEvenly(tiles.cRows, count, sumsRow);
    }
    tiles.repeatLastRow();
  }

  private static void listEvenly(int[] offsets, int count, int step) {
    for (int n = 0; n < count; n++) {
      offsets[n] = n * step;
    }
  }

  /** Makes the block that starts so far into A readable. */
  void fetch(int start) {
    if (packer == null) {
      tiles.aAt = seen.offset() + start;
    } else if (!holdsBlock || packedFrom != start) {
      tiles.aAt = seen.offset();
      holdsBlock = true;
      packedFrom = start;
      packer.move(start, 0);
    }
  }
}
