package org.einsum4j.internal.cuda.launch;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.loops.Loop;

/** A step's result seen as a batch of matrices. Each list has its innermost loop first. */
record Tiling(List<Loop> rows, List<Loop> columns, List<Loop> batch) {

  /** All the loops: the columns, the rows, then the batch. */
  List<Loop> loops() {
    List<Loop> loops = new ArrayList<>(columns);
    loops.addAll(rows);
    loops.addAll(batch);
    return loops;
  }

  /** The same tiling, from a list like {@link #loops} with other strides. */
  Tiling with(List<Loop> loops) {
    int matrix = columns.size() + rows.size();
    return new Tiling(
        loops.subList(columns.size(), matrix),
        loops.subList(0, columns.size()),
        loops.subList(matrix, loops.size()));
  }

  int outputs() {
    return Sizes.of(rows) * Sizes.of(columns) * Sizes.of(batch);
  }

  int tiles(int height, int width) {
    return rowTiles(height) * columnTiles(width) * Sizes.of(batch);
  }

  /** Queues one block for each tile of each split of the sum. */
  void queue(Gpu gpu, Launch launch, int height, int width, int splits) {
    launch
        .loops("rows", rows)
        .loops("columns", columns)
        .loops("batch", batch)
        .set("rowTiles", rowTiles(height))
        .set("columnTiles", columnTiles(width))
        .queue(gpu, tiles(height, width) * splits);
  }

  private int rowTiles(int height) {
    return Sizes.pieces(Sizes.of(rows), height);
  }

  private int columnTiles(int width) {
    return Sizes.pieces(Sizes.of(columns), width);
  }
}
