package org.einsum4j.internal.cpu;

import org.einsum4j.internal.cpu.kernel.Kernels;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Space;
import org.einsum4j.internal.memory.ElementType;

/** Permutes, broadcasts and casts: any step that only places elements. */
public final class Copier extends Job {
  /** A box gives runs of a few hundred bytes on both sides, and fits a level 2 cache with ease. */
  private static final int BOX_BYTES = 128 << 10;

  private final Space space;

  private final Grid grid;

  /** Whether boxes pass through a buffer. */
  private final boolean staged;

  private Copier(Space space) {
    this.space = space;
    ElementType type = space.type();

    Loop[] loops =
        Side.innermostFirst(space.loops(), Tune.get("corder", 0) == 0 ? Side.RESULT : Side.FIRST);
    BoxShape shape =
        new BoxShape(loops).limit(BoxShape.ALL, Tune.get("cbox", BOX_BYTES) / type.bytes());
    grid = new Grid(loops, shape.grow(Side.FIRST, Side.RESULT), 16);
    if (Tune.get("show", 0) == 1) Tune.show("   copy " + Tune.of(grid));
    boolean transposes = loops.length > 1 && Math.abs(loops[0].first()) > 1;
    staged = !space.result().isPlain(type) || (transposes && Tune.get("cstage", 0) == 1);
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
    if (staged) {
      copyThroughBuffer(moves);
    } else {
      copyDirectly(moves);
    }
  }

  private void copyDirectly(Moves moves) {
    Mover mover =
        Tune.get("cread", 0) == 1
            ? Mover.reading(moves, space.first(), space.result(), grid.loops.length)
            : space.first().isPlain(space.type())
                ? Mover.writing(moves, space.first(), space.result(), grid.loops.length)
                : Mover.reading(moves, space.first(), space.result(), grid.loops.length);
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
