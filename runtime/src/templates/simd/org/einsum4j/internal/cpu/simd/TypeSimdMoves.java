// #expand types where !narrow
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;
import org.einsum4j.internal.cpu.kernel.$Type$Moves;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.cpu.kernel.Shuffles;
import org.einsum4j.internal.loops.Operand;
import org.jspecify.annotations.Nullable;

/** Copies into $Type$ elements, with short rows as vectors. */
final class $Type$SimdMoves extends $Type$Moves {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  /** From this length {@code System.arraycopy} is as quick. */
  private static final int LONG_ROW = 4 * LANES;

  private $Type$SimdMoves(@Nullable Shuffles shuffles) {
    super(LANES, shuffles);
  }

  static Moves create(@Nullable Shuffles shuffles) {
    return new $Type$SimdMoves(shuffles);
  }

  @Override
  public void copyRows(
      Object from,
      int fromAt,
      int fromRowStep,
      Object to,
      int toAt,
      int toRowStep,
      int count,
      int rows) {
    if (count >= LANES && count < LONG_ROW) {
      copyVectors(
          ($type$[]) from, fromAt, fromRowStep, ($type$[]) to, toAt, toRowStep, count, rows);
    } else {
      super.copyRows(from, fromAt, fromRowStep, to, toAt, toRowStep, count, rows);
    }
  }

  private static void copyVectors(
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
      // A loop that is not counted spares a few vectors the set-up of an unrolled one.
      for (int i = 0; ; i = Math.min(i + VECTOR, last)) {
        $Part$Vector.fromArray(SPECIES, from, source + i).intoArray(to, target + i);
        if (i == last) {
          break;
        }
      }
    }
  }

  // #if Type=Int or Type=Float
  @Override
  public void convertRow(
      Operand kind,
      Object from,
      int fromAt,
      int fromStep,
      Object to,
      int toAt,
      int toStep,
      int count) {
    boolean contiguous = fromStep == 1 && toStep == 1 && count >= LANES && LANES >= 8;
    // #each types as From where Fromnarrow
    if (contiguous && from instanceof $Fromtype$[] narrow) {
      $FromType$Widener.to$Type$s(narrow, fromAt, kind.unsigned(), ($type$[]) to, toAt, count);
      return;
    }
    // #end
    super.convertRow(kind, from, fromAt, fromStep, to, toAt, toStep, count);
  }

  // #end

  @Override
  public int bytesToCacheLine(Object array, int lastGuess) {
    return $Part$Alignment.find(($type$[]) array, lastGuess);
  }
}
