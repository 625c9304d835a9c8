// #expand algebras where !SEMIRING=LOG_SUM_EXP
package org.einsum4j.internal.cpu.simd;

import java.util.Arrays;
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

  private static final WarmUp WARM_UP = new WarmUp();
 private static final $type$[] ZEROS = new $type$[4 * VECTOR];

  static {
    Arrays.fill(ZEROS, $zero$);
  }

  /**
   * What tiles add their sums to: C, or with a mask of 0 on each row's position, zeros. A branch in
   * the tile would have the JIT compile it all again when it first went the other way.
   */
  private $type$[] old = ZEROS;

  private int oldMask;

  private $Algebra$SimdTiles() {
    super(LANES, $parts$, $effort$, WARM_UP);
  }

  static Tiles create() {
    return new $Algebra$SimdTiles();
  }

  @Override
  public void multiply() {
    old = accumulate ? ($type$[]) c : ZEROS;
    oldMask = accumulate ? -1 : 0;
    super.multiply();
  }

  @Override
  RegisterTiles another() {
    return new $Algebra$SimdTiles();
  }

  @Override
  void tile(int kind, int row, int panel) {
    switch (kind) {
      // #each widths
      case $lastVector$ -> tall$vectors$(row, panel);
      case SHORT + $lastVector$ -> short$vectors$(row, panel);
      // #end
      default -> throw new IllegalStateException();
    }
  }

  // #each heights where ofParts=$parts$
  // #each widths
  private void $height$$vectors$(int row, int panel) {
    if (depth == 0) {
 return;
 }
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
    $type$[] addends = old;
    // #for r < $tileRows$
    // #for v < $vectors$
    sum$r$0$v$ = $vectorAdd$(sum$r$0$v$, $Part$Vector.fromArray(SPECIES, addends, (c$r$ & oldMask) + column$v$));
    // #end
    // #end
    // #for r < $tileRows$
    // #for v < $vectors$
    sum$r$0$v$.intoArray(result, c$r$ + column$v$);
    // #end
    // #end
  }

  // #end
  // #end
}
