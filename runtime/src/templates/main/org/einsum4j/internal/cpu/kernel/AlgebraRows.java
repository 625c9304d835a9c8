// #expand algebras
package org.einsum4j.internal.cpu.kernel;

import java.util.Arrays;

/** Row operations on $Type$ elements in the $SEMIRING$ semiring, without SIMD. */
public class $Algebra$Rows implements Rows {
  protected $Algebra$Rows() {}

  @Override
  public void clear(Object y, int yAt, int n) {
    Arrays.fill(($type$[]) y, yAt * $parts$, (yAt + n) * $parts$, $zero$);
  }

  @Override
  public void add(Object a, int aAt, Object y, int yAt, int n) {
    addStrided(a, aAt, 1, y, yAt, 1, n);
  }

  @Override
  public void sum(Object a, int aAt, Object y, int yAt, int n) {
    addStrided(a, aAt, 1, y, yAt, 0, n);
  }

  @Override
  public void multiply(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    products(($type$[]) a, aAt, ($type$[]) b, bAt, 1, ($type$[]) y, yAt, n);
  }

  @Override
  public void multiplyAdd(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    multiplyAddStrided(a, aAt, 1, b, bAt, 1, y, yAt, 1, n);
  }

  @Override
  public void scale(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    products(($type$[]) a, aAt, ($type$[]) b, bAt, 0, ($type$[]) y, yAt, n);
  }

  @Override
  public void scaleAdd(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    multiplyAddStrided(a, aAt, 1, b, bAt, 0, y, yAt, 1, n);
  }

  @Override
  public void dot(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n) {
    multiplyAddStrided(a, aAt, 1, b, bAt, 1, y, yAt, 0, n);
  }

  @Override
  public final void addStrided(Object a, int aAt, int aStep, Object y, int yAt, int yStep, int n) {
    $type$[] terms = ($type$[]) a;
    $type$[] sums = ($type$[]) y;
    // #for part < $parts$
    if (yStep == 0) {
      int at = yAt * $parts$ + $part$;
      sums[at] = $add$(sums[at], total(terms, aAt * $parts$ + $part$, aStep * $parts$, n));
    } else {
      for (int i = 0, from = aAt * $parts$ + $part$; i < n; i++, from += aStep * $parts$) {
        int at = (yAt + i) * $parts$ + $part$;
        sums[at] = $add$(sums[at], terms[from]);
      }
    }
    // #end
  }

  /** Four sums at once, since each addition waits for the one before. */
  private static $type$ total($type$[] a, int aAt, int aStep, int n) {
    // #for s < 4
    $type$ sum$s$ = $zero$;
    // #end
    int i = 0;
    for (; i < n - 3; i += 4) {
      // #for s < 4
      sum$s$ = $add$(sum$s$, a[aAt + (i + $s$) * aStep]);
      // #end
    }
    for (; i < n; i++) {
      sum0 = $add$(sum0, a[aAt + i * aStep]);
    }
    return $add$($add$(sum0, sum1), $add$(sum2, sum3));
  }

  @Override
  public final void multiplyAddStrided(
      Object a,
      int aAt,
      int aStep,
      Object b,
      int bAt,
      int bStep,
      Object y,
      int yAt,
      int yStep,
      int n) {
    $type$[] left = ($type$[]) a;
    $type$[] right = ($type$[]) b;
    $type$[] sums = ($type$[]) y;
    // #if complex
    $type$ re = 0;
    $type$ im = 0;
    for (int i = 0, l = 2 * aAt, r = 2 * bAt; i < n; i++, l += 2 * aStep, r += 2 * bStep) {
      re += left[l] * right[r] - left[l + 1] * right[r + 1];
      im += left[l] * right[r + 1] + left[l + 1] * right[r];
      if (yStep != 0 || i == n - 1) {
        sums[2 * (yAt + i * yStep)] += re;
        sums[2 * (yAt + i * yStep) + 1] += im;
        re = 0;
        im = 0;
      }
    }
    // #else
    if (yStep == 0) {
      sums[yAt] = $add$(sums[yAt], inner(left, aAt, aStep, right, bAt, bStep, n));
    } else {
      for (int i = 0, l = aAt, r = bAt; i < n; i++, l += aStep, r += bStep) {
        sums[yAt + i] = $add$(sums[yAt + i], $multiply$(left[l], right[r]));
      }
    }
    // #end
  }

  // #if !complex
  private static $type$ inner(
      $type$[] a, int aAt, int aStep, $type$[] b, int bAt, int bStep, int n) {
    // #for s < 4
    $type$ sum$s$ = $zero$;
    // #end
    int i = 0;
    int l = aAt;
    int r = bAt;
    for (; i < n - 3; i += 4) {
      // #for s < 4
      sum$s$ = $add$(sum$s$, $multiply$(a[l], b[r]));
      l += aStep;
      r += bStep;
      // #end
    }
    for (; i < n; i++, l += aStep, r += bStep) {
      sum0 = $add$(sum0, $multiply$(a[l], b[r]));
    }
    return $add$($add$(sum0, sum1), $add$(sum2, sum3));
  }

  // #end

  private static void products(
      $type$[] a, int aAt, $type$[] b, int bAt, int bStep, $type$[] y, int yAt, int n) {
    for (int i = 0, r = bAt * $parts$; i < n; i++, r += bStep * $parts$) {
      // #if complex
      $type$ re = a[2 * (aAt + i)];
      $type$ im = a[2 * (aAt + i) + 1];
      y[2 * (yAt + i)] = re * b[r] - im * b[r + 1];
      y[2 * (yAt + i) + 1] = re * b[r + 1] + im * b[r];
      // #else
      y[yAt + i] = $multiply$(a[aAt + i], b[r]);
      // #end
    }
  }
}
