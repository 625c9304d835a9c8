// #expand algebras where SEMIRING=SUM_PRODUCT
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Register tiles of $Type$ elements, for ordinary sums of products.
 *
 * <p>Edges need no tiles of their own. The last vector of a row overlaps the one before it, and
 * spare rows repeat the last. Both just store equal values twice.
 *
 * <p>A tile only stores: a branch for accumulating would have the JIT compile it all a second time.
 */
final class $Algebra$SimdTiles extends RegisterTiles {
  private static final VectorSpecies<$Boxed$> SPECIES = $Part$Vector.SPECIES_PREFERRED;
  private static final int VECTOR = SPECIES.length();
  private static final int LANES = VECTOR / $parts$;

  private static final WarmUp WARM_UP = new WarmUp();

  // #let exact = Exact$Part$.CLASS.cast(@1)
  private $Algebra$SimdTiles() {
    super(LANES, $parts$, $effort$, WARM_UP, $Algebra$SimdRows.create());
  }

  static RegisterTiles create() {
    return new $Algebra$SimdTiles();
  }

  @Override
  RegisterTiles another() {
    return create();
  }

  @Override
  Object newArray(int elements) {
    return new $type$[elements * $parts$];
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

  // #each heights where ofRegisterRows=$parts$
  // #each widths
  private void $height$$vectors$(int row, int panel) {
    if (depth == 0) {
      return; // Only in the empty calls of WarmUp.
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
    $type$[] result = ($type$[]) out;
    // #for r < $tileRows$
    int c$r$ = (outAt + outRows[outRow + $r$]) * $parts$;
    // #for v < $vectors$
    // #if complex
    sum$r$0$v$ = $exact$(sum$r$1$v$).rearrange($Part$Pairs.SWAP).fma($Part$Pairs.SIGNS, sum$r$0$v$);
    // #end
    $exact$(sum$r$0$v$).intoArray(result, c$r$ + column$v$);
    // #end
    // #end
  }

  // #end
  // #end
}
