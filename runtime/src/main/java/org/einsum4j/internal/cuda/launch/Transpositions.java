package org.einsum4j.internal.cuda.launch;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;

/** Lays out the transposition kernel: columns are dense in the operand, and rows in the result. */
final class Transpositions {
  /** A side takes on more loops until it is this long, which leaves little in partial tiles. */
  private static final int LONG_ENOUGH = 256;

  /** Emptier tiles than this lose to a map's scattered reads. */
  private static final double LEAST_FILLED = 0.2;

  /** Finding a tile takes about as many instructions as moving this many elements. */
  private static final int TILE_COST = 1024;

  private record Tile(int height, int width) {
    int elements() {
      return height * width;
    }

    int countIn(Tiling tiling) {
      return tiling.tiles(height, width);
    }

    double costIn(Tiling tiling) {
      return (double) countIn(tiling) * (TILE_COST + elements() + height + width);
    }
  }

  private Transpositions() {}

  /** Queues a step with one operand and no sum, unless tiles would not help it. */
  static boolean tryRun(Gpu gpu, Space space, KernelModule module) {
    List<Loop> reading = Side.FIRST.ordered(space.loops());
    List<Loop> writing = Side.RESULT.ordered(space.loops());
    if (reading.isEmpty() || reading.get(0).equals(writing.get(0)) || writing.get(0).first() == 0) {
      return false;
    }
    Tiling tiling = tiling(reading, writing);
    Tile tile = cheapest(tiling, module);
    if (tiling.outputs() < LEAST_FILLED * tile.elements() * tile.countIn(tiling)) {
      return false;
    }
    Launch launch =
        new Launch(module, space)
            .set("rowBits", Integer.numberOfTrailingZeros(tile.height()))
            .set("columnBits", Integer.numberOfTrailingZeros(tile.width()));
    tiling.queue(gpu, launch, tile.height(), tile.width(), 1);
    return true;
  }

  /** The shorter side takes its next loop, until it is long enough or the other has that loop. */
  private static Tiling tiling(List<Loop> reading, List<Loop> writing) {
    List<Loop> rows = new ArrayList<>(writing.subList(0, 1));
    List<Loop> columns = new ArrayList<>(reading.subList(0, 1));
    while (true) {
      boolean moreRows = canGrow(rows, writing, columns);
      boolean moreColumns = canGrow(columns, reading, rows);
      if (moreRows && (!moreColumns || Sizes.of(rows) <= Sizes.of(columns))) {
        rows.add(writing.get(rows.size()));
      } else if (moreColumns) {
        columns.add(reading.get(columns.size()));
      } else {
        List<Loop> batch = new ArrayList<>(writing);
        batch.removeAll(rows);
        batch.removeAll(columns);
        return new Tiling(rows, columns, batch);
      }
    }
  }

  private static boolean canGrow(List<Loop> side, List<Loop> order, List<Loop> other) {
    return Sizes.of(side) < LONG_ENOUGH && !other.contains(order.get(side.size()));
  }

  /** Tries the powers of two. Among tiles that cover the same area, the squarest wins. */
  private static Tile cheapest(Tiling tiling, KernelModule module) {
    int longest = module.number("threads");
    int smallest = module.number("smallestTile");
    Tile best = new Tile(longest, smallest / longest);
    for (int elements = module.number("largestTile"); elements >= smallest; elements /= 2) {
      for (int width = longest; elements / width <= longest; width /= 2) {
        Tile tile = new Tile(elements / width, width);
        best = tile.costIn(tiling) < best.costIn(tiling) ? tile : best;
      }
    }
    return best;
  }
}
