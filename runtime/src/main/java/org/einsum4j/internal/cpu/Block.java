package org.einsum4j.internal.cpu;

import java.util.Arrays;
import org.einsum4j.internal.cpu.kernel.Rows;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;

/**
 * A cache-sized part of a step, as its generated {@link Nest} sees it: an extent and strides for
 * each of the nest's loops. One loop is taken out of those extents and runs as a SIMD row in the
 * nest's innermost statement, and so is a second where its rows can share their loads.
 */
public final class Block {
  private static final Loop NO_LOOP = new Loop(0, 1, 0, 0, 0);

  

 private final Rows rows;
  private final Loop[] slots;

  /** Loops that the nest has no slot left for, such as further axes of an ellipsis. */
  private final Loop[] outer;

  private final boolean overwrites;
  private int outerCount;
  private Loop row = NO_LOOP;

  /** A loop whose rows share a vector, and so go four at a time.  */
  private Loop lines = NO_LOOP;

  /** A quarter of the lines. The four come from different quarters, to make long streams. */
  private int fours;

  private final Object first;
  private final Object second;
  private Object result;
  private int firstAt;
  private int secondAt;
  private int resultAt;

  /** With {@code overwrites}, each statement has result elements of its own, and just sets them. */
  Block(Rows rows, Loop[] loops, Operand first, Operand second, boolean overwrites) {
    this.rows = rows;
    this.first = first.storage();
    this.second = second.storage();
    this.result = this.first;
    this.overwrites = overwrites;
    int slotCount = 0;
    for (Loop loop : loops) {
      slotCount = Math.max(slotCount, loop.slot() + 1);
    }
    slots = new Loop[slotCount];
    outer = new Loop[loops.length];
  }

  /** The trip count of the nest's loop in that slot. */
  public int extent(int slot) {
    return loop(slot).extent();
  }

  /** That loop's stride in the first operand. */
  public int first(int slot) {
    return loop(slot).first();
  }

  /** That loop's stride in the second operand. */
  public int second(int slot) {
    return loop(slot).second();
  }

  /** That loop's stride in the result. */
  public int result(int slot) {
    return loop(slot).result();
  }

  /** {@code result += first * second} for the rows at these positions in the block. */
  public void multiplyAdd(int firstPosition, int secondPosition, int resultPosition) {
    int a = firstAt + firstPosition;
    int b = secondAt + secondPosition;
    int y = resultAt + resultPosition;
    for (int n = 0; n < fours; n++) {
      multiplyAddFour(a + n * lines.first(), b + n * lines.second(), y + n * lines.result());
    }
    for (int line = 4 * fours; line < lines.extent(); line++) {
      multiplyAddRow(a + line * lines.first(), b + line * lines.second(), y + line * lines.result());
    }
  }

  private void multiplyAddFour(int a, int b, int y) {
    int n = row.extent();
    int aLine = lines.first() * fours;
    int bLine = lines.second() * fours;
    if (row.isSummed() && bLine == 0) {
      rows.dotFour(first, a, aLine, second, b, result, y, lines.result() * fours, n);
    } else if (row.isSummed()) {
      rows.dotFour(second, b, bLine, first, a, result, y, lines.result() * fours, n);
    } else if (row.first() == 1) {
      rows.scaleAddFour(first, a, aLine, second, b, bLine, result, y, n);
    } else {
      rows.scaleAddFour(second, b, bLine, first, a, aLine, result, y, n);
    }
  }

  private void multiplyAddRow(int a, int b, int y) {
    int n = row.extent();
    if (row.first() == 1 && row.second() == 1) {
      if (row.isSummed()) {
        rows.dot(first, a, second, b, result, y, n);
      } else if (overwrites) {
        rows.multiply(first, a, second, b, result, y, n);
      } else {
        rows.multiplyAdd(first, a, second, b, result, y, n);
      }
    } else if (row.first() == 1 && row.second() == 0 && !row.isSummed()) {
      scaled(first, a, second, b, y, n);
    } else if (row.first() == 0 && row.second() == 1 && !row.isSummed()) {
      scaled(second, b, first, a, y, n);
    } else {
      clearIfOverwriting(y, n);
      rows.multiplyAddStrided(
          first, a, row.first(), second, b, row.second(), result, y, row.result(), n);
    }
  }

  /** {@code result += first} for the rows at these positions in the block. */
  public void add(int firstPosition, int resultPosition) {
    int a = firstAt + firstPosition;
    int y = resultAt + resultPosition;
    for (int n = 0; n < fours; n++) {
      rows.addFour(first, a + n * lines.first(), fours * lines.first(), result, y, row.extent());
    }
    for (int line = 4 * fours; line < lines.extent(); line++) {
      addRow(a + line * lines.first(), y);
    }
  }

  private void addRow(int a, int y) {
    int n = row.extent();
    clearIfOverwriting(y, n);
    if (row.first() != 1) {
      rows.addStrided(first, a, row.first(), result, y, row.result(), n);
    } else if (row.isSummed()) {
      rows.sum(first, a, result, y, n);
    } else {
      rows.add(first, a, result, y, n);
    }
  }

  private void scaled(Object vector, int vectorAt, Object factor, int factorAt, int y, int n) {
    if (overwrites) {
      rows.scale(vector, vectorAt, factor, factorAt, result, y, n);
    } else {
      rows.scaleAdd(vector, vectorAt, factor, factorAt, result, y, n);
    }
  }

  private void clearIfOverwriting(int y, int n) {
    if (overwrites) {
      rows.clear(result, y, n);
    }
  }

  private Loop loop(int slot) {
    Loop loop = slot < slots.length ? slots[slot] : null;
    return loop == null ? NO_LOOP : loop;
  }

  /** Takes the block's loops. The first is the row, whose stride in the result is 0 or 1. */
  void reshape(Loop[] loops, boolean slotted) {
    Arrays.fill(slots, null);
    outerCount = 0;
    row = loops.length == 0 ? NO_LOOP : loops[0];
    lines = NO_LOOP;
    for (int n = 1; n < loops.length; n++) {
      Loop loop = loops[n];
      if (lines.extent() == 1 && goesInFours(loop)) {
        lines = loop;
      } else if (slotted && loop.slot() >= 0 && loop(loop.slot()).extent() == 1) {
        slots[loop.slot()] = loop;
      } else if (loop.extent() > 1) {
        outer[outerCount++] = loop;
      }
    }
    fours = lines.extent() / 4;
  }

  private boolean goesInFours(Loop loop) {
    if (loop.extent() < 4 ) {
      return false;
    }
    if (row.isSummed()) {
      return row.first() == 1 && row.second() == 1 && (loop.first() == 0) != (loop.second() == 0);
    }
    return loop.isSummed() && row.first() + row.second() == 1 && (row.first() == 0 || row.second() == 0);
  }

  void run(Nest nest, int firstStart, int secondStart, Object target, int targetStart) {
    result = target;
    walk(nest, outerCount - 1, firstStart, secondStart, targetStart);
  }

  private void walk(Nest nest, int level, int a, int b, int y) {
    if (level < 0) {
      firstAt = a;
      secondAt = b;
      resultAt = y;
      nest.run(this);
      return;
    }
    Loop loop = outer[level];
    for (int n = 0; n < loop.extent(); n++) {
      walk(nest, level - 1, a + n * loop.first(), b + n * loop.second(), y + n * loop.result());
    }
  }
}
