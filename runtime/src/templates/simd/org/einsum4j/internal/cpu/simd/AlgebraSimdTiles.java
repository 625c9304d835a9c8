// #expand algebras where !SEMIRING=LOG_SUM_EXP
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;
import org.einsum4j.internal.cpu.kernel.Tiles;

/**
 * Register tiles of $Type$ elements in the $SEMIRING$ semiring.
 *
 * <p>Edges need no tiles of their own. The last vector of a row overlaps the one before it, and
 * spare rows repeat the last. Both just store equal values twice, since a tile reads all its old
 * values before it writes any.
 */
final class $Algebra$SimdTiles extends RegisterTiles {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  private $Algebra$SimdTiles() {
    super(LANES, $parts$, $effort$);
  }

  static Tiles create() {
    return new $Algebra$SimdTiles();
  }

  // #each heights where ofParts=$parts$
  @Override
  void $height$Tile(int row, int panel) {
    switch ((widths[panel] - 1) / LANES) {
      // #each widths
      case $lastVector$ -> $height$$vectors$(row, panel);
      // #end
      default -> throw new IllegalStateException();
    }
  }

  // #each widths
  private void $height$$vectors$(int row, int panel) {
    $type$[] left = ($type$[]) a;
    $type$[] right = ($type$[]) b;
    $Part$Vector zero = $Part$Vector.broadcast(SPECIES, $zero$);
    // #for v < $vectors$
    // #if v=$lastVector$
    int column$v$ = widths[panel] * $parts$ - VECTOR;
    // #else
    int column$v$ = $v$ * VECTOR;
    // #end
    // #end
    // #for r < $tileRows$
    int a$r$ = (aAt + aRows[row + $r$]) * $parts$;
    // #for p < $parts$
    // #for v < $vectors$
    $Part$Vector sum$r$$p$$v$ = zero;
    // #end
    // #end
    // #end
    int at = (bAt + bPanels[panel]) * $parts$;
    int step = bSteps[panel] * $parts$;
    for (int k = 0, end = depth * $parts$; k < end; k += $parts$) {
      // #for v < $vectors$
      $Part$Vector b$v$ = $Part$Vector.fromArray(SPECIES, right, at + column$v$);
      // #end
      at += step;
      // Never true. A branch here keeps the JIT from delaying a load, which would spill a sum.
      if (at == Integer.MIN_VALUE) {
        return;
      }
      $Part$Vector x;
      // #for r < $tileRows$
      // #for p < $parts$
      x = $Part$Vector.broadcast(SPECIES, left[a$r$ + k + $p$]);
      // #for v < $vectors$
      // #if fused
      sum$r$$p$$v$ = x.fma(b$v$, sum$r$$p$$v$);
      // #else
      sum$r$$p$$v$ = $vectorAdd$(sum$r$$p$$v$, $vectorMultiply$(x, b$v$));
      // #end
      // #end
      // #end
      // #end
    }
    $type$[] result = ($type$[]) c;
    // #for r < $tileRows$
    int c$r$ = (cAt + cPanels[panel] + cRows[row + $r$]) * $parts$;
    // #if complex
    // #for v < $vectors$
    sum$r$0$v$ = sum$r$1$v$.rearrange($Part$Pairs.SWAP).fma($Part$Pairs.SIGNS, sum$r$0$v$);
    // #end
    // #end
    // #end
    if (accumulate) {
      // #for r < $tileRows$
      // #for v < $vectors$
      sum$r$0$v$ =
          $vectorAdd$(sum$r$0$v$, $Part$Vector.fromArray(SPECIES, result, c$r$ + column$v$));
      // #end
      // #end
    }
    // #for r < $tileRows$
    // #for v < $vectors$
    sum$r$0$v$.intoArray(result, c$r$ + column$v$);
    // #end
    // #end
  }

  // #end
  // #end
}
