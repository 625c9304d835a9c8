// #expand types where !narrow and !complex
package org.einsum4j.internal.cpu.simd;

import java.util.Arrays;
import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;

/** Java hides addresses, but loads are quickest where no vector straddles two cache lines. */
final class $Part$Alignment {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int SPAN = 64 * VECTOR;

  /** The trials take a tenth of this, unless they are not compiled yet and so tell nothing. */
  private static final long PATIENCE_NANOS = 200_000;

  private $Part$Alignment() {}

  /** In bytes. The last guess stands unless another is clearly quicker. It overwrites the array. */
  static int find($type$[] scratch, int lastGuess) {
    if (scratch.length < SPAN + 2 * VECTOR) {
      return 0;
    }
    // Arrays start on multiples of eight bytes.
    long[] quickest = new long[SimdKernels.VECTOR_BYTES / Long.BYTES];
    Arrays.fill(quickest, Long.MAX_VALUE);
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    for (int trial = 0; trial < 3 * quickest.length; trial++) {
      int place = trial % quickest.length;
      long start = System.nanoTime();
      if (start - deadline > 0) {
        return lastGuess;
      }
      for (int call = 0; call < 16; call++) {
        read(scratch, place * Long.BYTES / $Boxed$.BYTES);
      }
      quickest[place] = Math.min(quickest[place], System.nanoTime() - start);
    }
    int best = lastGuess / Long.BYTES;
    quickest[best] -= quickest[best] / 10;
    for (int place = 0; place < quickest.length; place++) {
      best = quickest[place] < quickest[best] ? place : best;
    }
    return best * Long.BYTES;
  }

  // #let load = $Part$Vector.fromArray(SPECIES, scratch, at + i + @1 * VECTOR)
  // #let exact = Exact$Part$.CLASS.cast(@1)
  private static void read($type$[] scratch, int at) {
    // #for s < 4
    $Part$Vector sum$s$ = $Part$Vector.zero(SPECIES);
    // #end
    for (int i = 0; i < SPAN; i += 8 * VECTOR) {
      // #for s < 4
      sum$s$ = $load$($s$).add($load$(($s$ + 4))).add(sum$s$);
      // #end
    }
    $exact$(sum0).add(sum1).add(sum2).add(sum3).intoArray(scratch, SPAN + VECTOR);
  }
}
