// #expand algebras where !complex and !SEMIRING=LOG_SUM_EXP
package org.einsum4j.internal.cpu.simd;

import java.util.Arrays;
import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorMask;
import org.einsum4j.internal.cpu.kernel.Rows;
import org.einsum4j.internal.loops.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Operations on many rows of $Type$ elements in the $SEMIRING$ semiring. Rows that are summed or
 * share a vector go four at a time, one from each quarter of the lines so that memory is read in
 * long streams. Short rows share the set-up of one call, and run in loops that are not counted,
 * which the JIT then does not unroll.
 */
final class $Algebra$SimdLines extends $Algebra$SimdRows {
  private static final int LONG_ROW = 16 * VECTOR;

  /** Quarters of fewer lines are too short to be streams of their own. */
  private static final int MANY_LINES = 64;

  /** From position {@code n}, a mask of the last {@code n} lanes. */
  static final boolean[] LAST_LANES = new boolean[2 * VECTOR];

  static {
    Arrays.fill(LAST_LANES, VECTOR, 2 * VECTOR, true);
  }

  // #if SEMIRING=SUM_PRODUCT
  private @Nullable $Algebra$DotTiles dotTiles;

  // #end

  // #let load = $Part$Vector.fromArray(SPECIES, @1, @2)
  // #let exact = Exact$Part$.CLASS.cast(@1)
  // #if fused
  // #let plusTimes = @2.fma(@3, @1)
  // #else
  // #let plusTimes = $vectorAdd$(@1, $vectorMultiply$(@2, @3))
  // #end
  static Rows create() {
    return new $Algebra$SimdLines();
  }

  @Override
  public void addLines(Object a, int aAt, Object y, int yAt, int n, Loop lines) {
    int quarter = n < VECTOR ? 0 : lines.extent() / 4;
    for (int l = 0; l < quarter; l++) {
      addFour(($type$[]) a, aAt + l * lines.first(), quarter * lines.first(), ($type$[]) y, yAt, n);
    }
    for (int l = 4 * quarter; l < lines.extent(); l++) {
      add(a, aAt + l * lines.first(), y, yAt, n);
    }
  }

  private static void addFour($type$[] a, int aAt, int aLine, $type$[] y, int yAt, int n) {
    int last = n - VECTOR;
    $Part$Vector tail = $load$(y, yAt + last);
    // #for line < 4
    int row$line$ = aAt + $line$ * aLine;
    tail = $vectorAdd$(tail, $load$(a, row$line$ + last));
    // #end
    for (int i = 0; i < last; i += VECTOR) {
      $Part$Vector sum = $load$(y, yAt + i);
      // #for line < 4
      sum = $vectorAdd$(sum, $load$(a, row$line$ + i));
      // #end
      sum.intoArray(y, yAt + i);
    }
    tail.intoArray(y, yAt + last);
  }

  // #each products where accumulates
  @Override
  public void $operation$Lines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    int quarter = n < VECTOR ? 0 : lines.extent() / 4;
    for (int l = 0; l < quarter; l++) {
      $operation$Four(
          ($type$[]) a,
          aAt + l * lines.first(),
          quarter * lines.first(),
          ($type$[]) b,
          bAt + l * lines.second(),
          quarter * lines.second(),
          ($type$[]) y,
          yAt,
          n);
    }
    for (int l = 4 * quarter; l < lines.extent(); l++) {
      $operation$(a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt, n);
    }
  }

  // #if oneFactor
  // #let factor = factor@1
  // #else
  // #let factor = $load$(b, factors@1 + @2)
  // #end
  private static void $operation$Four(
      $type$[] a, int aAt, int aLine, $type$[] b, int bAt, int bLine, $type$[] y, int yAt, int n) {
    int last = n - VECTOR;
    $Part$Vector tail = $load$(y, yAt + last);
    // #for line < 4
    int row$line$ = aAt + $line$ * aLine;
    // #if oneFactor
    $Part$Vector factor$line$ = $Part$Vector.broadcast(SPECIES, b[bAt + $line$ * bLine]);
    // #else
    int factors$line$ = bAt + $line$ * bLine;
    // #end
    tail = $plusTimes$(tail, $load$(a, row$line$ + last), $factor$($line$, last));
    // #end
    for (int i = 0; i < last; i += VECTOR) {
      $Part$Vector sum = $load$(y, yAt + i);
      // #for line < 4
      sum = $plusTimes$(sum, $load$(a, row$line$ + i), $factor$($line$, i));
      // #end
      sum.intoArray(y, yAt + i);
    }
    tail.intoArray(y, yAt + last);
  }

  // #end

  // #each products where !accumulates
  @Override
  public void $operation$Lines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    if (n < VECTOR || n >= LONG_ROW) {
      super.$operation$Lines(a, aAt, b, bAt, y, yAt, n, lines);
      return;
    }
    $type$[] left = ($type$[]) a;
    $type$[] right = ($type$[]) b;
    $type$[] result = ($type$[]) y;
    int last = n - VECTOR;
    for (int line = 0, l = aAt, r = bAt, to = yAt; line < lines.extent(); line++) {
      // #if oneFactor
      $Part$Vector factor = $Part$Vector.broadcast(SPECIES, right[r]);
      // #end
      for (int i = 0; ; i = Math.min(i + VECTOR, last)) {
        // #if !oneFactor
        $Part$Vector factor = $load$(right, r + i);
        // #end
        $vectorMultiply$($load$(left, l + i), factor).intoArray(result, to + i);
        if (i == last) {
          break;
        }
      }
      l += lines.first();
      r += lines.second();
      to += lines.result();
    }
  }

  // #end

  @Override
  public void sumLines(Object a, int aAt, Object y, int yAt, int n, Loop lines) {
    int quarter = n < VECTOR || lines.extent() < MANY_LINES ? 0 : lines.extent() / 4;
    if (quarter > 0) {
      sumQuarters(($type$[]) a, aAt, ($type$[]) y, yAt, n, lines, quarter);
    } else if (n >= VECTOR && n < LONG_ROW) {
      sumShort(($type$[]) a, aAt, ($type$[]) y, yAt, n, lines);
      return;
    }
    for (int l = 4 * quarter; l < lines.extent(); l++) {
      sum(a, aAt + l * lines.first(), y, yAt + l * lines.result(), n);
    }
  }

  private void sumShort($type$[] a, int aAt, $type$[] y, int yAt, int n, Loop lines) {
    int last = n - VECTOR;
    $Part$Vector zero = $Part$Vector.broadcast(SPECIES, $zero$);
    VectorMask<$Boxed$> fresh = VectorMask.fromArray(SPECIES, LAST_LANES, (n - 1) % VECTOR + 1);
    for (int line = 0, from = aAt; line < lines.extent(); line++, from += lines.first()) {
      $Part$Vector sum = zero.blend($load$(a, from + last), fresh);
      for (int i = 0; i < last; i = Math.min(i + VECTOR, last)) {
        sum = $vectorAdd$(sum, $load$(a, from + i));
      }
      $exact$(sum).intoArray(lanes, 0);
      addLanes(y, yAt + line * lines.result());
    }
  }

  private void sumQuarters(
      $type$[] a, int aAt, $type$[] y, int yAt, int n, Loop lines, int quarter) {
    int last = n - VECTOR;
    $Part$Vector zero = $Part$Vector.broadcast(SPECIES, $zero$);
    VectorMask<$Boxed$> fresh = VectorMask.fromArray(SPECIES, LAST_LANES, (n - 1) % VECTOR + 1);
    for (int l = 0; l < quarter; l++) {
      // #for line < 4
      int row$line$ = aAt + (l + $line$ * quarter) * lines.first();
      $Part$Vector sum$line$ = zero.blend($load$(a, row$line$ + last), fresh);
      // #end
      for (int i = 0; i < last; i = Math.min(i + VECTOR, last)) {
        // #for line < 4
        sum$line$ = $vectorAdd$(sum$line$, $load$(a, row$line$ + i));
        // #end
      }
      // #for line < 4
      $exact$(sum$line$).intoArray(lanes, $line$ * VECTOR);
      // #end
      addFourVectors(lanes, 0, 4, y, yAt + l * lines.result(), quarter * lines.result());
    }
  }

  /** Adds up four stored vectors abreast, and adds the first {@code count} sums to {@code y}. */
  static void addFourVectors($type$[] stored, int from, int count, $type$[] y, int at, int step) {
    // #for line < 4
    $type$ sum$line$ = stored[from + $line$ * VECTOR];
    // #end
    for (int lane = 1; lane < VECTOR; lane++) {
      // #for line < 4
      sum$line$ = $add$(sum$line$, stored[from + $line$ * VECTOR + lane]);
      // #end
    }
    // #for line < 4
    if ($line$ < count) {
      y[at + $line$ * step] = $add$(y[at + $line$ * step], sum$line$);
    }
    // #end
  }

  @Override
  public void dotLines(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    if (n >= VECTOR && n < LONG_ROW) {
      dotShort(($type$[]) a, aAt, ($type$[]) b, bAt, ($type$[]) y, yAt, n, lines);
      return;
    }
    int quarter = n < VECTOR || lines.second() != 0 ? 0 : lines.extent() / 4;
    for (int l = 0; l < quarter; l++) {
      dotFour(($type$[]) a, aAt + l * lines.first(), quarter * lines.first(), ($type$[]) b, bAt, n);
      addFourVectors(lanes, 0, 4, ($type$[]) y, yAt + l * lines.result(), quarter * lines.result());
    }
    for (int l = 4 * quarter; l < lines.extent(); l++) {
      dot(a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  // #if SEMIRING=SUM_PRODUCT
  @Override
  public void dotGrid(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines, Loop across) {
    if (n < VECTOR) {
      super.dotGrid(a, aAt, b, bAt, y, yAt, n, lines, across);
      return;
    }
    if (dotTiles == null) {
      dotTiles = new $Algebra$DotTiles();
    }
    dotTiles.run(($type$[]) a, aAt, ($type$[]) b, bAt, ($type$[]) y, yAt, n, lines, across);
  }

  // #end

  private void dotShort(
      $type$[] a, int aAt, $type$[] b, int bAt, $type$[] y, int yAt, int n, Loop lines) {
    int last = n - VECTOR;
    $Part$Vector zero = $Part$Vector.broadcast(SPECIES, $zero$);
    VectorMask<$Boxed$> fresh = VectorMask.fromArray(SPECIES, LAST_LANES, (n - 1) % VECTOR + 1);
    for (int line = 0, l = aAt, r = bAt; line < lines.extent(); line++) {
      $Part$Vector sum =
          zero.blend($vectorMultiply$($load$(a, l + last), $load$(b, r + last)), fresh);
      for (int i = 0; i < last; i = Math.min(i + VECTOR, last)) {
        sum = $plusTimes$(sum, $load$(a, l + i), $load$(b, r + i));
      }
      $exact$(sum).intoArray(lanes, 0);
      addLanes(y, yAt + line * lines.result());
      l += lines.first();
      r += lines.second();
    }
  }

  /** Leaves a vector of sums for each row in {@link #lanes}. */
  private void dotFour($type$[] a, int aAt, int aLine, $type$[] b, int bAt, int n) {
    int last = n - VECTOR;
    $Part$Vector zero = $Part$Vector.broadcast(SPECIES, $zero$);
    VectorMask<$Boxed$> fresh = VectorMask.fromArray(SPECIES, LAST_LANES, (n - 1) % VECTOR + 1);
    // #for line < 4
    int row$line$ = aAt + $line$ * aLine;
    $Part$Vector sum$line$ = zero;
    // #end
    for (int i = 0; i < last; i += VECTOR) {
      $Part$Vector shared = $load$(b, bAt + i);
      // #for line < 4
      sum$line$ = $plusTimes$(sum$line$, $load$(a, row$line$ + i), shared);
      // #end
    }
    $Part$Vector tail = $load$(b, bAt + last);
    // #for line < 4
    $exact$(sum$line$)
        .blend($plusTimes$(sum$line$, $load$(a, row$line$ + last), tail), fresh)
        .intoArray(lanes, $line$ * VECTOR);
    // #end
  }
}
