// #expand types where !complex
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Moves $Type$ elements between a few interleaved channels and a plane for each. */
final class $Type$Channels {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  private $Type$Channels() {}

  private static VectorMask<$Boxed$> lanesWhere(java.util.function.IntPredicate test) {
    boolean[] chosen = new boolean[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      chosen[lane] = test.test(lane);
    }
    return VectorMask.fromArray(SPECIES, chosen, 0);
  }

  // #each channels
  /**
   * Lane {@code l} of plane {@code c} is element {@code $channels$ * l + c} of the mixed vectors.
   */
  static final class Of$channels$ {
    // #for i < $channels$
    private static final VectorShuffle<$Boxed$> TO_PLANE_$i$ =
        VectorShuffle.fromOp(SPECIES, lane -> ($channels$ * lane + $i$) % LANES);
    private static final VectorShuffle<$Boxed$> TO_MIXED_$i$ =
        VectorShuffle.fromOp(SPECIES, lane -> ($i$ * LANES + lane) / $channels$);
    // #for j < $channels$
    // #if !j=0
    private static final VectorMask<$Boxed$> PLANE_$i$_FROM_$j$ =
        lanesWhere(lane -> ($channels$ * lane + $i$) / LANES == $j$);
    private static final VectorMask<$Boxed$> MIXED_$i$_FROM_$j$ =
        lanesWhere(lane -> ($i$ * LANES + lane) % $channels$ == $j$);

    // #end
    // #end
    // #end

    static void split($type$[] from, int fromAt, $type$[] to, int toAt, int planeStep, int count) {
      for (int next = 0; next < count; next += LANES) {
        int n = Math.min(next, count - LANES);
        // #for i < $channels$
        $Part$Vector mixed$i$ =
            $Part$Vector.fromArray(SPECIES, from, fromAt + $channels$ * n + $i$ * LANES);
        // #end
        // #for i < $channels$
        $Part$Vector plane$i$ = mixed0.rearrange(TO_PLANE_$i$);
        // #for j < $channels$
        // #if !j=0
        plane$i$ = plane$i$.blend(mixed$j$.rearrange(TO_PLANE_$i$), PLANE_$i$_FROM_$j$);
        // #end
        // #end
        plane$i$.intoArray(to, toAt + $i$ * planeStep + n);
        // #end
      }
    }

    static void join($type$[] from, int fromAt, int planeStep, $type$[] to, int toAt, int count) {
      for (int next = 0; next < count; next += LANES) {
        int n = Math.min(next, count - LANES);
        // #for i < $channels$
        $Part$Vector plane$i$ = $Part$Vector.fromArray(SPECIES, from, fromAt + $i$ * planeStep + n);
        // #end
        // #for i < $channels$
        $Part$Vector mixed$i$ = plane0.rearrange(TO_MIXED_$i$);
        // #for j < $channels$
        // #if !j=0
        mixed$i$ = mixed$i$.blend(plane$j$.rearrange(TO_MIXED_$i$), MIXED_$i$_FROM_$j$);
        // #end
        // #end
        mixed$i$.intoArray(to, toAt + $channels$ * n + $i$ * LANES);
        // #end
      }
    }
  }

  // #end
}
