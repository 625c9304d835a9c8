// #expand algebras
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;
import org.einsum4j.internal.cpu.kernel.$Algebra$Rows;
import org.einsum4j.internal.cpu.kernel.Rows;

/**
 * Row operations on $Type$ elements in the $SEMIRING$ semiring. A row's last vector overlaps the
 * one before it; it is computed first, from the old values, and stored last.
 */
class $Algebra$SimdRows extends $Algebra$Rows {
  static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  /**
   * Lanes are added up from here, since the order of {@code reduceLanes} may change with the JIT.
   */
  final $type$[] lanes = new $type$[4 * VECTOR];

  // #let load = $Part$Vector.fromArray(SPECIES, @1, @2)
  // #let exact = Exact$Part$.CLASS.cast(@1)
  // #let times = $vectorMultiply$(@1, @2)
  // #if fused
  // #let plusTimes = @2.fma(@3, @1)
  // #else
  // #let plusTimes = $vectorAdd$(@1, $times$(@2, @3))
  // #end
  // #if complex
  // #let timesI = @1.rearrange($Part$Pairs.SWAP).mul($Part$Pairs.SIGNS)
  // #let timesReal = @1.mul(@2.rearrange($Part$Pairs.REAL))
  // #let times = $timesI$(@1).fma(@2.rearrange($Part$Pairs.IMAGINARY), $timesReal$(@1, @2))
  // #let plusTimes = $times$(@2, @3).add(@1)
  // #end
  static Rows create() {
    // #if complex or SEMIRING=LOG_SUM_EXP
    return new $Algebra$SimdRows();
    // #else
    return $Algebra$SimdLines.create();
    // #end
  }

  @Override
  public void add(Object a, int aAt, Object y, int yAt, int n) {
    if (n < LANES) {
      super.add(a, aAt, y, yAt, n);
      return;
    }
    $type$[] terms = ($type$[]) a;
    $type$[] sums = ($type$[]) y;
    int from = aAt * $parts$;
    int to = yAt * $parts$;
    int last = (n - LANES) * $parts$;
    $Part$Vector tail = $vectorAdd$($load$(sums, to + last), $load$(terms, from + last));
    for (int i = 0; i < last; i += VECTOR) {
      $vectorAdd$($load$(sums, to + i), $load$(terms, from + i)).intoArray(sums, to + i);
    }
    tail.intoArray(sums, to + last);
  }

  // #each products
  @Override
  public void $operation$(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    if (n < LANES) {
      super.$operation$(a, aAt, b, bAt, y, yAt, n);
      return;
    }
    $type$[] left = ($type$[]) a;
    $type$[] right = ($type$[]) b;
    $type$[] result = ($type$[]) y;
    int l = aAt * $parts$;
    int r = bAt * $parts$;
    int to = yAt * $parts$;
    int last = (n - LANES) * $parts$;
    // #let factor = $load$(right, r + i)
    // #let lastFactor = $load$(right, r + last)
    // #if oneFactor
    // #let factor = factor
    // #let lastFactor = factor
    // #end
    // #if oneFactor and complex
    for (int lane = 0; lane < VECTOR; lane++) {
      lanes[lane] = right[r + lane % 2];
    }
    $Part$Vector factor = $load$(lanes, 0);
    // #end
    // #if oneFactor and !complex
    $Part$Vector factor = $Part$Vector.broadcast(SPECIES, right[r]);
    // #end
    // #if accumulates
    $Part$Vector tail =
        $plusTimes$($load$(result, to + last), $load$(left, l + last), $lastFactor$);
    for (int i = 0; i < last; i += VECTOR) {
      $plusTimes$($load$(result, to + i), $load$(left, l + i), $factor$).intoArray(result, to + i);
    }
    // #else
    $Part$Vector tail = $times$($load$(left, l + last), $lastFactor$);
    for (int i = 0; i < last; i += VECTOR) {
      $times$($load$(left, l + i), $factor$).intoArray(result, to + i);
    }
    // #end
    tail.intoArray(result, to + last);
  }

  // #end

  @Override
  public void sum(Object a, int aAt, Object y, int yAt, int n) {
    $type$[] terms = ($type$[]) a;
    int from = aAt * $parts$;
    int whole = n / LANES * VECTOR;
    if (whole > 0) {
      // #for s < 4
      $Part$Vector sum$s$ = $Part$Vector.broadcast(SPECIES, $zero$);
      // #end
      int i = 0;
      for (; i < whole - 3 * VECTOR; i += 4 * VECTOR) {
        // #for s < 4
        sum$s$ = $vectorAdd$(sum$s$, $load$(terms, from + i + $s$ * VECTOR));
        // #end
      }
      for (; i < whole; i += VECTOR) {
        sum0 = $vectorAdd$(sum0, $load$(terms, from + i));
      }
      $vectorAdd$($vectorAdd$(sum0, $exact$(sum1)), $vectorAdd$(sum2, $exact$(sum3)))
          .intoArray(lanes, 0);
      addLanes(($type$[]) y, yAt * $parts$);
    }
    if (n % LANES > 0) {
      super.sum(a, aAt + n - n % LANES, y, yAt, n % LANES);
    }
  }

  @Override
  public void dot(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    $type$[] left = ($type$[]) a;
    $type$[] right = ($type$[]) b;
    int l = aAt * $parts$;
    int r = bAt * $parts$;
    int whole = n / LANES * VECTOR;
    if (whole > 0) {
      // #for s < 4
      $Part$Vector sum$s$ = $Part$Vector.broadcast(SPECIES, $zero$);
      // #end
      int i = 0;
      for (; i < whole - 3 * VECTOR; i += 4 * VECTOR) {
        // #for s < 4
        sum$s$ =
            $plusTimes$(
                sum$s$, $load$(left, l + i + $s$ * VECTOR), $load$(right, r + i + $s$ * VECTOR));
        // #end
      }
      for (; i < whole; i += VECTOR) {
        sum0 = $plusTimes$(sum0, $load$(left, l + i), $load$(right, r + i));
      }
      $vectorAdd$($vectorAdd$(sum0, $exact$(sum1)), $vectorAdd$(sum2, $exact$(sum3)))
          .intoArray(lanes, 0);
      addLanes(($type$[]) y, yAt * $parts$);
    }
    if (n % LANES > 0) {
      int done = n - n % LANES;
      super.dot(a, aAt + done, b, bAt + done, y, yAt, n % LANES);
    }
  }

  // #if SEMIRING=LOG_SUM_EXP
  /** A finite shift keeps infinities from cancelling into NaN. */
  private static $Part$Vector logAdd($Part$Vector x, $Part$Vector y) {
    $Part$Vector larger = x.max(y);
    $Part$Vector shift = larger.max(-$Part$.MAX_VALUE).min($Part$.MAX_VALUE);
    $Part$Vector ratio = x.min(y).sub(shift).lanewise(jdk.incubator.vector.VectorOperators.EXP);
    return larger.add(ratio.lanewise(jdk.incubator.vector.VectorOperators.LOG1P));
  }

  // #end

  /** Adds up the first vector in {@link #lanes}. Even and odd lanes make two chains. */
  final void addLanes($type$[] y, int at) {
    $type$ even = lanes[0];
    $type$ odd = lanes[1];
    for (int lane = 2; lane < VECTOR; lane += 2) {
      even = $add$(even, lanes[lane]);
      odd = $add$(odd, lanes[lane + 1]);
    }
    // #if complex
    y[at] += even;
    y[at + 1] += odd;
    // #else
    y[at] = $add$(y[at], $add$(even, odd));
    // #end
  }
}
