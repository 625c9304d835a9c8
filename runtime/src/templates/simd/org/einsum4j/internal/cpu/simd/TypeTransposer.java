// #expand types
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * Transposes $Type$ elements in squares of one vector a side. A square takes a few passes through a
 * small buffer. Each exchanges groups of lanes among four vectors, or at last halves between two.
 */
final class $Type$Transposer {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  // #each radixes
  // #for turn < 4
  // #if !turn=0
  private static final VectorShuffle<$Boxed$> TURN_$group$_$turn$ = turn($group$, 4, $turn$);
  // #end
  // #end
  private static final VectorMask<$Boxed$> ODD_$group$ = groups($group$);
  private static final VectorMask<$Boxed$> HIGH_$group$ = groups(2 * $group$);
  // #end
  private static final VectorShuffle<$Boxed$> SWAP_HALVES = turn(LANES / 2, 2, 1);
  private static final VectorMask<$Boxed$> HIGH_HALF = groups(LANES / 2);

  private final $type$[] square = new $type$[LANES * VECTOR];

  /** Moves each group of elements that many places up, round its set of {@code radix} groups. */
  private static VectorShuffle<$Boxed$> turn(int group, int radix, int places) {
    int[] sources = new int[VECTOR];
    int set = Math.min(group * radix * $parts$, VECTOR);
    for (int lane = 0; lane < VECTOR; lane++) {
      sources[lane] = (lane & -set) | ((lane - places * group * $parts$) & (set - 1));
    }
    return VectorShuffle.fromArray(SPECIES, sources, 0);
  }

  /** Every second group of that many elements. */
  private static VectorMask<$Boxed$> groups(int group) {
    boolean[] chosen = new boolean[VECTOR];
    for (int lane = 0; lane < VECTOR; lane++) {
      chosen[lane] = (lane & (group * $parts$)) != 0;
    }
    return VectorMask.fromArray(SPECIES, chosen, 0);
  }

  /** Both sides are at least a vector long; the last squares overlap their neighbours. */
  void transpose(
      $type$[] from,
      int fromAt,
      int fromStep,
      $type$[] to,
      int toAt,
      int toStep,
      int width,
      int height) {
    // Along the side with the longer step, so that its rows are each visited in one stretch.
    boolean across = Math.abs(fromStep) >= Math.abs(toStep);
    int outerEnd = across ? height : width;
    int innerEnd = across ? width : height;
    for (int outer = 0; outer < outerEnd; outer += LANES) {
      for (int inner = 0; inner < innerEnd; inner += LANES) {
        int y = Math.min(across ? outer : inner, height - LANES);
        int x = Math.min(across ? inner : outer, width - LANES);
        square(
            from,
            (fromAt + y * fromStep + x) * $parts$,
            fromStep * $parts$,
            to,
            (toAt + x * toStep + y) * $parts$,
            toStep * $parts$);
      }
    }
  }

  private void square($type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep) {
    if (LANES == 2) {
      exchangeHalves(from, fromAt, fromStep, to, toAt, toStep);
    } else if (LANES == 4) {
      exchange1(from, fromAt, fromStep, to, toAt, toStep);
    } else {
      exchange1(from, fromAt, fromStep, square, 0, VECTOR);
      if (LANES > 16) {
        exchange4(square, 0, VECTOR, square, 0, VECTOR);
      }
      if (LANES == 16) {
        exchange4(square, 0, VECTOR, to, toAt, toStep);
      } else if (LANES == 64) {
        exchange16(square, 0, VECTOR, to, toAt, toStep);
      } else {
        exchangeHalves(square, 0, VECTOR, to, toAt, toStep);
      }
    }
  }

  // #each radixes
  /** Turns the vectors by different amounts, picks a diagonal of groups, and turns that back. */
  private static void exchange$group$(
      $type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep) {
    for (int n = 0; n < LANES / 4; n++) {
      int row = n / $group$ * 4 * $group$ + n % $group$;
      int source = fromAt + row * fromStep;
      $Part$Vector u0 = $Part$Vector.fromArray(SPECIES, from, source);
      // #for i < 4
      // #if !i=0
      source += $group$ * fromStep;
      $Part$Vector u$i$ = $Part$Vector.fromArray(SPECIES, from, source).rearrange(TURN_$group$_$i$);
      // #end
      // #end
      $Part$Vector t0 = u0.blend(u1, ODD_$group$);
      $Part$Vector t1 = u1.blend(u2, ODD_$group$);
      $Part$Vector t2 = u2.blend(u3, ODD_$group$);
      $Part$Vector t3 = u3.blend(u0, ODD_$group$);
      int target = toAt + row * toStep;
      int next = $group$ * toStep;
      t0.blend(t2, HIGH_$group$).intoArray(to, target);
      t3.blend(t1, HIGH_$group$).rearrange(TURN_$group$_3).intoArray(to, target + next);
      t2.blend(t0, HIGH_$group$).rearrange(TURN_$group$_2).intoArray(to, target + 2 * next);
      t1.blend(t3, HIGH_$group$).rearrange(TURN_$group$_1).intoArray(to, target + 3 * next);
    }
  }

  // #end

  private static void exchangeHalves(
      $type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep) {
    for (int row = 0; row < LANES / 2; row++) {
      $Part$Vector upper = $Part$Vector.fromArray(SPECIES, from, fromAt + row * fromStep);
      $Part$Vector lower =
          $Part$Vector.fromArray(SPECIES, from, fromAt + (row + LANES / 2) * fromStep);
      $Part$Vector crossed = lower.blend(upper, HIGH_HALF).rearrange(SWAP_HALVES);
      upper.blend(crossed, HIGH_HALF).intoArray(to, toAt + row * toStep);
      crossed.blend(lower, HIGH_HALF).intoArray(to, toAt + (row + LANES / 2) * toStep);
    }
  }
}
