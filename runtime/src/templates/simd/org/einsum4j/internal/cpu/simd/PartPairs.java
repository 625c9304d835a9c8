// #expand types where complex
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Constants for vectors of complex numbers, which are pairs of a real and an imaginary part. */
final class $Part$Pairs {
  private static final VectorSpecies<$Part$> SPECIES = $Part$Vector.SPECIES_PREFERRED;

  static final VectorShuffle<$Part$> SWAP = VectorShuffle.fromOp(SPECIES, lane -> lane ^ 1);
  static final VectorShuffle<$Part$> REAL = VectorShuffle.fromOp(SPECIES, lane -> lane & ~1);
  static final VectorShuffle<$Part$> IMAGINARY = VectorShuffle.fromOp(SPECIES, lane -> lane | 1);

  /** After a swap, these signs complete a multiplication by i. */
  static final $Part$Vector SIGNS = signs();

  private $Part$Pairs() {}

  private static $Part$Vector signs() {
    $type$[] signs = new $type$[SPECIES.length()];
    for (int lane = 0; lane < signs.length; lane++) {
      signs[lane] = lane % 2 == 0 ? -1 : 1;
    }
    return $Part$Vector.fromArray(SPECIES, signs, 0);
  }
}
