package org.einsum4j.internal.cpu;

import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;


/** Permutes, broadcasts and casts: any step that only places elements. */
public final class Copier extends Job {
  /** A box gives runs of a kilobyte or so at both ends, which together fill a level 2 cache. */
  private static final int BOX_BYTES = 512 << 10;

  /** Smaller copies are cut finer, so that threads can share them. */
  private static final int LEAST_BOXES = 8;
  private static final int LEAST_BOX_BYTES = 64 << 10;

  private final Space space;
  private final Grid grid;

  private Copier(Space space) {
    this.space = space;
    Loop[] loops = Side.innermostFirst(space.loops(), Side.FIRST);
    int bytes = space.type().bytes();
    double share = Math.max(space.terms() * bytes / LEAST_BOXES, LEAST_BOX_BYTES);
    BoxShape shape = new BoxShape(loops).limit(BoxShape.ALL, (int) Math.min(Tune.get("cbox", 512) << 10, share) / bytes);
    grid = new Grid(loops, shape.grow(Side.FIRST, Side.RESULT), 16);
    if (Tune.get("show", 0) == 1) Tune.show("   copy " + Tune.of(grid));
  }

  /**
   * Runs a step that {@link Space#isMove}, converting elements as Java's casts do. A copy with no
   * elements is allowed.
   */
  public static void copy(Space space, int threads) {
    double elements = space.terms();
    if (elements > 0) {
      Copier copier = new Copier(space);
      copier.run(copier.grid.boxes(), threadsFor(elements, threads));
    }
  }

  @Override
  void work() {
    Moves moves = Kernels.forWork(space.terms()).moves(space.type());
    if (!space.result().isPlain(space.type())) {
      copyThroughBuffer(moves);
    } else {
      copyDirectly(moves);
    }
  }

  private void copyDirectly(Moves moves) {
    Mover mover = Mover.between(moves, space.first(), space.result(), grid.loops.length);
    Grid.Box box = grid.cursor();
    for (long task = claim(); task >= 0; task = claim()) {
      if (box.moveTo(task)) {
        mover.clear();
        for (int n = 0; n < box.loops.length; n++) {
          mover.axis(box.extents[n], box.loops[n].first(), box.loops[n].result());
        }
      }
      
      mover.move(box.first, box.result);
    }
  }

  private void copyThroughBuffer(Moves moves) {
    try (Buffer buffer = Buffer.take(space.type(), moves, grid.volume())) {
      var place = buffer.carve(grid.volume());
      Mover in = Mover.reading(moves, space.first(), place, grid.loops.length);
      Mover out = Mover.writing(moves, place, space.result(), grid.loops.length);
      Grid.Box box = grid.cursor();
      for (long task = claim(); task >= 0; task = claim()) {
        if (box.moveTo(task)) {
          in.clear().axes(box, 0, Side.FIRST, 1);
          out.clear().axes(box, 0, Side.RESULT, 1);
        }
        in.move(box.first, 0);
        out.move(0, box.result);
      }
    }
  }
}
