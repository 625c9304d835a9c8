// #expand types
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;
import org.einsum4j.internal.cpu.kernel.$Type$Moves;
import org.einsum4j.internal.cpu.kernel.Moves;

/** Copies into $Type$ elements, by whole vectors where the plane's shape allows. */
final class $Type$SimdMoves extends $Type$Moves {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  /** From this length {@code System.arraycopy} is as quick. */
  private static final int LONG_ROW = 64 * LANES;

  private $Type$Transposer transposer;

  static Moves create() {
    return new $Type$SimdMoves();
  }

  @Override
  public void copyPlane(
      Object from,
      int fromAt,
      int fromStep,
      int fromRowStep,
      Object to,
      int toAt,
      int toStep,
      int toRowStep,
      int count,
      int rows) {
    $type$[] source = ($type$[]) from;
    $type$[] target = ($type$[]) to;
    boolean done = false;
    if (fromStep == 1 && toStep == 1) {
      done = count >= LANES && count < LONG_ROW;
      if (done) {
        copyRows(source, fromAt, fromRowStep, target, toAt, toRowStep, count, rows);
      }
    } else if (fromStep == 1 && toRowStep == 1) {
      done = transpose(source, fromAt, fromRowStep, target, toAt, toStep, count, rows);
    } else if (fromRowStep == 1 && toStep == 1) {
      done = transpose(source, fromAt, fromStep, target, toAt, toRowStep, rows, count);
    }
    if (!done) {
      super.copyPlane(
          from, fromAt, fromStep, fromRowStep, to, toAt, toStep, toRowStep, count, rows);
    }
  }

  private static void copyRows(
      $type$[] from,
      int fromAt,
      int fromRowStep,
      $type$[] to,
      int toAt,
      int toRowStep,
      int count,
      int rows) {
    int last = (count - LANES) * $parts$;
    for (int row = 0; row < rows; row++) {
      int source = (fromAt + row * fromRowStep) * $parts$;
      int target = (toAt + row * toRowStep) * $parts$;
      // Doubling the counter keeps the compiler from setting up a long loop for a few vectors.
      for (int i = 0; ; i = Math.min(i + VECTOR, last)) {
        $Part$Vector.fromArray(SPECIES, from, source + i).intoArray(to, target + i);
        if (i == last) {
          break;
        }
      }
    }
  }

  /** Turns the source's {@code height} contiguous rows of {@code width} into columns, if it can. */
  private boolean transpose(
      $type$[] from,
      int fromAt,
      int fromStep,
      $type$[] to,
      int toAt,
      int toStep,
      int width,
      int height) {
    if (LANES < 2) {
      return false;
    }
    if (width >= LANES && height >= LANES) {
      if (transposer == null) {
        transposer = new $Type$Transposer();
      }
      transposer.transpose(from, fromAt, fromStep, to, toAt, toStep, width, height);
      return true;
    }
    // #each channels where !complex
    if (width == $channels$ && fromStep == width && height >= LANES) {
      $Type$Channels.Of$channels$.split(from, fromAt, to, toAt, toStep, height);
      return true;
    }
    if (height == $channels$ && toStep == height && width >= LANES) {
      $Type$Channels.Of$channels$.join(from, fromAt, fromStep, to, toAt, width);
      return true;
    }
    // #end
    return false;
  }

  /** Java hides addresses, but copies are quickest where no vector straddles two cache lines. */
  @Override
  public int bytesToCacheLine(Object array) {
    $type$[] scratch = ($type$[]) array;
    int elementBytes = SimdKernels.VECTOR_BYTES / LANES;
    if (scratch.length < 64 * VECTOR) {
      return 0;
    }
    int best = 0;
    long quickest = Long.MAX_VALUE;
    for (int trial = 0;
        trial < 3 * SimdKernels.VECTOR_BYTES;
        trial += Math.max(Long.BYTES, elementBytes)) {
      int bytes = trial % SimdKernels.VECTOR_BYTES;
      int at = bytes / elementBytes;
      long start = System.nanoTime();
      copyRows(scratch, at, 0, scratch, at + 16 * LANES, 0, 16 * LANES, 8);
      long nanos = System.nanoTime() - start;
      if (nanos < quickest) {
        best = bytes;
        quickest = nanos;
      }
    }
    return best;
  }
}
