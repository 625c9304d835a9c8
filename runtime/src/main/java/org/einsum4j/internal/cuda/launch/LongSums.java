package org.einsum4j.internal.cuda.launch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;

/** Broadcasting can make a sum too long for a kernel's 32-bit index. It then runs in parts. */
public final class LongSums {
  private LongSums() {}

  /** How many terms each output has. */
  static double terms(Space space) {
    double terms = 1;
    for (Loop loop : space.loops()) {
      terms *= loop.isSummed() ? loop.extent() : 1;
    }
    return terms;
  }

  /** Gives steps of at most {@code most} terms. Each but the first adds to the result. */
  public static void cut(Space space, int most, Consumer<Space> parts) {
    double terms = terms(space);
    if (terms <= most) {
      parts.accept(space);
      return;
    }
    Loop loop =
        space.loops().stream()
            .filter(Loop::isSummed)
            .min(Comparator.comparingInt(Loop::extent))
            .orElseThrow();
    long length = Math.max(1, (long) (most / (terms / loop.extent())));
    for (long start = 0; start < loop.extent(); start += length) {
      int extent = (int) Math.min(length, loop.extent() - start);
      cut(part(space, loop, (int) start, extent), most, parts);
    }
  }

  private static Space part(Space space, Loop loop, int start, int extent) {
    List<Loop> loops = new ArrayList<>(space.loops());
    loops.set(loops.indexOf(loop), new Loop(0, extent, loop.first(), loop.second(), 0));
    Operand second = space.second();
    return new Space(
        space.semiring(),
        loops,
        moved(space.first(), start * loop.first()),
        second == null ? null : moved(second, start * loop.second()),
        space.result(),
        space.scale(),
        space.accumulate() || start > 0);
  }

  private static Operand moved(Operand operand, int elements) {
    return new Operand(
        operand.type(),
        operand.storage(),
        operand.offset() + elements,
        operand.unsigned(),
        operand.conjugate());
  }
}
