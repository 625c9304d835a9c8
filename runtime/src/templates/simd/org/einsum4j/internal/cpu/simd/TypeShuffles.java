// #expand shuffled
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Lane$Vector;
import jdk.incubator.vector.$Type$Vector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;
import org.einsum4j.internal.cpu.kernel.Shuffles;

/**
 * Transposes $Type$ elements in vectors of 8 or 16. Lanes are chosen by bits, since JDK 17 converts
 * a mask at each use. The kernels are small: one for a whole square spills, and compiles for a
 * second.
 */
@SuppressWarnings("cast") // One line of the template serves every width of integer.
final class $Type$Shuffles implements Shuffles {
  static final Shuffles INSTANCE = new $Type$Shuffles();

  private static final int LANES = SimdKernels.VECTOR_BYTES / Integer.BYTES;
  private static final VectorShape SHAPE = VectorShape.forBitSize(LANES * $Boxed$.SIZE);
  private static final VectorSpecies<$Boxed$> SPECIES =
      $Type$Vector.SPECIES_PREFERRED.withShape(SHAPE);

  /** The length of a staged row. */
  private static final int STAGED = STAGE / STRIP;

  /** So many pixels stay in the level 1 cache while each of their channels is taken. */
  private static final int PIXELS = 512;

  // #let load = $toLanes$($Type$Vector.fromArray(SPECIES, @1, @2))
  // #let store = $fromLanes$(EXACT.cast(@1)).intoArray(@2, @3)
  private static final VectorSpecies<$LaneBoxed$> BITS = VectorSpecies.of($lane$.class, SHAPE);

  /** See {@link ExactInt}. */
  private static final Class<? extends $Lane$Vector> EXACT = $Lane$Vector.zero(BITS).getClass();

  // For each bit of a lane's number: the lanes that have it, and the swap with those that do not.
  // #for bit < 4
  private static final $Lane$Vector HAS$bit$ = having(bit($bit$));
  private static final VectorShuffle<$LaneBoxed$> FLIP$bit$ = flipping(bit($bit$));
  // #end

  // By the number of channels, the patterns of mix: one for each vector that it stores in turn.
  private static final $lane$[][] SPLITS = {{}, {}, splits(2), splits(3), splits(4)};
  private static final $lane$[][] JOINS = {{}, {}, joins(2), joins(3), joins(4)};

  @Override
  public boolean transpose(
      Object from,
      int fromAt,
      int fromStep,
      Object stage,
      Object to,
      int toAt,
      int toStep,
      int width) {
    for (int y = 0; y < STRIP; y += LANES) {
      for (int x = 0; x < width; x += STAGED) {
        int n = Math.min(STAGED, width - x);
        for (int quad = 0; quad < LANES / 4; quad++) {
          int source = fromAt + (y + 4 * quad) * fromStep + x;
          toStage(($type$[]) from, source, fromStep, ($type$[]) stage, 4 * quad * STAGED, n);
        }
        for (int quad = 0; quad < LANES / 4; quad++) {
          int target = toAt + (x + quad) * toStep + y;
          fromStage(($type$[]) stage, quad * STAGED, ($type$[]) to, target, toStep, n);
        }
      }
    }
    return true;
  }

  // A square is transposed by exchanging each bit of the row's number with that bit of the lane's.
  // Two passes do so for four rows at a time.
  // #let pick = EXACT.cast(@1).bitwiseBlend(@2, @3)
  // #let take = @1 = $pick$(@1, crossing, @3); @2 = $pick$(crossing, @2, @3)
  // #let cross = crossing = EXACT.cast($pick$(@2, @1, @3)).rearrange(@4)
  // #let exchange = $cross$(@1, @2, @3, @4); $take$(@1, @2, @3)

  /** Exchanges the low bits. */
  private static void toStage(
      $type$[] from, int fromAt, int fromStep, $type$[] stage, int stageAt, int n) {
    for (int x = 0; x < n; x += LANES) {
      // #for r < 4
      $Lane$Vector row$r$ = $load$(from, fromAt + $r$ * fromStep + x);
      // #end
      $Lane$Vector crossing;
      $exchange$(row0, row1, HAS0, FLIP0);
      $exchange$(row2, row3, HAS0, FLIP0);
      if (LANES == 16) {
        $exchange$(row0, row2, HAS1, FLIP1);
        $exchange$(row1, row3, HAS1, FLIP1);
      }
      // #for r < 4
      $store$(row$r$, stage, stageAt + x + $r$ * STAGED);
      // #end
    }
  }

  /** Exchanges the two high bits. */
  private static void fromStage(
      $type$[] stage, int stageAt, $type$[] to, int toAt, int toStep, int n) {
    for (int x = 0, target = toAt; x < n; x += LANES, target += LANES * toStep) {
      // #for r < 4
      $Lane$Vector row$r$ = $load$(stage, stageAt + x + $r$ * LANES / 4 * STAGED);
      // #end
      $Lane$Vector crossing;
      $exchange$(row0, row1, HAS2, FLIP2);
      $exchange$(row2, row3, HAS2, FLIP2);
      $exchange$(row0, row2, HAS3, FLIP3);
      $exchange$(row1, row3, HAS3, FLIP3);
      // #for r < 4
      $store$(row$r$, to, target + $r$ * LANES / 4 * toStep);
      // #end
    }
  }

  @Override
  public boolean split(
      int channels, Object from, int fromAt, Object to, int toAt, int toStep, int n) {
    for (int next = 0; next < n; next += PIXELS) {
      int start = Math.min(next, n - LANES);
      int count = Math.min(PIXELS, n - start);
      int source = fromAt + start * channels;
      for (int plane = 0; plane < channels; plane++) {
        int target = toAt + plane * toStep + start;
        mix(channels, SPLITS, plane, from, source, LANES, channels, to, target, 1, count);
      }
    }
    return true;
  }

  @Override
  public boolean join(
      int channels, Object from, int fromAt, int fromStep, Object to, int toAt, int n) {
    for (int next = 0; next < n; next += PIXELS) {
      int start = Math.min(next, n - LANES);
      int count = Math.min(PIXELS, n - start);
      for (int part = 0; part < channels; part++) {
        int target = toAt + start * channels + part * LANES;
        mix(channels, JOINS, part, from, fromAt + start, fromStep, 1, to, target, channels, count);
      }
    }
    return true;
  }

  /**
   * For each vector's worth of {@code n} pixels, makes one vector from {@code channels} vectors
   * that lie {@code apart}. Each end moves on by its step for each pixel.
   */
  private static void mix(
      int channels,
      $lane$[][] patterns,
      int pattern,
      Object from,
      int fromAt,
      int apart,
      int fromStep,
      Object to,
      int toAt,
      int toStep,
      int n) {
    $type$[] source = ($type$[]) from;
    $type$[] target = ($type$[]) to;
    $lane$[] table = patterns[channels];
    int at = pattern * channels * LANES;
    switch (channels) {
      // #each bundles
      case $lines$ ->
          mix$lines$(table, at, source, fromAt, apart, fromStep, target, toAt, toStep, n);
      // #end
      default -> throw new IllegalArgumentException(channels + " channels");
    }
  }

  // #each bundles
  private static void mix$lines$(
      $lane$[] table,
      int pattern,
      $type$[] from,
      int fromAt,
      int apart,
      int fromStep,
      $type$[] to,
      int toAt,
      int toStep,
      int n) {
    VectorShuffle<$LaneBoxed$> lanes = $Lane$Vector.fromArray(BITS, table, pattern).toShuffle();
    // #for v < $lines$
    // #if !v=0
    $Lane$Vector gives$v$ = $Lane$Vector.fromArray(BITS, table, pattern + $v$ * LANES);
    // #end
    // #end
    for (int next = 0; next < n; next += LANES) {
      int pixel = Math.min(next, n - LANES);
      int source = fromAt + pixel * fromStep;
      $Lane$Vector mixed = $load$(from, source).rearrange(lanes);
      // #for v < $lines$
      // #if !v=0
      mixed = mixed.bitwiseBlend($load$(from, source + $v$ * apart).rearrange(lanes), gives$v$);
      // #end
      // #end
      $store$(mixed, to, toAt + pixel * toStep);
    }
  }

  // #end

  /** The four bits, of which eight lanes use the last three places for theirs. */
  private static int bit(int place) {
    return place < 2 ? 1 << place : LANES >> (4 - place);
  }

  private static $Lane$Vector having(int bit) {
    $lane$[] lanes = new $lane$[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      lanes[lane] = ($lane$) ((lane & bit) == 0 ? 0 : -1);
    }
    return $Lane$Vector.fromArray(BITS, lanes, 0);
  }

  private static VectorShuffle<$LaneBoxed$> flipping(int bit) {
    return VectorShuffle.fromOp(BITS, lane -> lane ^ bit);
  }

  private static $lane$[] splits(int channels) {
    $lane$[] table = new $lane$[channels * channels * LANES];
    for (int at = 0; at < channels * LANES; at++) {
      route(table, channels, at / LANES, at % LANES, at % channels, at / channels);
    }
    return table;
  }

  private static $lane$[] joins(int channels) {
    $lane$[] table = new $lane$[channels * channels * LANES];
    for (int at = 0; at < channels * LANES; at++) {
      route(table, channels, at % channels, at / channels, at / LANES, at % LANES);
    }
    return table;
  }

  /** A pattern is the lane that each lane reads, then where each vector but the first gives it. */
  private static void route(
      $lane$[] table, int channels, int fromVector, int fromLane, int toVector, int toLane) {
    int at = toVector * channels * LANES + toLane;
    table[at] = ($lane$) fromLane;
    if (fromVector > 0) {
      table[at + fromVector * LANES] = -1;
    }
  }
}
