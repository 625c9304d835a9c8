// #expand types
package org.einsum4j.internal.cpu.kernel;

import org.einsum4j.internal.loops.Operand;

/** Copies into $Type$ elements, without SIMD. */
@SuppressWarnings("cast") // One line of the template serves every pair of types.
public class $Type$Moves implements Moves {
  /** From this length a call to {@code System.arraycopy} beats a loop. */
  private static final int LONG_ROW = 12;

  private static final int STRIDED_ROW = 64;

  protected $Type$Moves() {}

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
    if (fromStep == 1 && toStep == 1 && count >= LONG_ROW) {
      for (int row = 0; row < rows; row++) {
        int sourceAt = (fromAt + row * fromRowStep) * $parts$;
        int targetAt = (toAt + row * toRowStep) * $parts$;
        System.arraycopy(source, sourceAt, target, targetAt, count * $parts$);
      }
    } else if (fromStep == 1 && toRowStep == 1 && rows > 1 && count > 1) {
      transpose(source, fromAt, fromRowStep, target, toAt, toStep, count, rows);
    } else if (fromRowStep == 1 && toStep == 1 && rows > 1 && count > 1) {
      transpose(source, fromAt, fromStep, target, toAt, toRowStep, rows, count);
    } else if (count < 8 && rows > count) {
      strided(source, fromAt, fromRowStep, fromStep, target, toAt, toRowStep, toStep, rows, count);
    } else {
      strided(source, fromAt, fromStep, fromRowStep, target, toAt, toStep, toRowStep, count, rows);
    }
  }

  /** Turns the source's {@code height} contiguous rows of {@code width} into columns. */
  private static void transpose(
      $type$[] from,
      int fromAt,
      int fromStep,
      $type$[] to,
      int toAt,
      int toStep,
      int width,
      int height) {
    // Zipping is the quicker, as its stores are neighbours, but it loops along the width.
    boolean zips = width >= 16 || width >= height;
    int length = zips ? width : height;
    int lines = zips ? height : width;
    int piece = piece(zips ? toStep : fromStep);
    for (int start = 0; start < length; start += piece) {
      int n = Math.min(piece, length - start);
      for (int line = 0, taken; line < lines; line += taken) {
        taken = lines - line == 5 ? 3 : Math.min(4, lines - line);
        int y = zips ? line : start;
        int x = zips ? start : line;
        int sourceAt = fromAt + y * fromStep + x;
        int targetAt = toAt + x * toStep + y;
        // #each bundles
        if (taken == $lines$ && zips) {
          zip$lines$(from, sourceAt, fromStep, to, targetAt, toStep, n);
        } else if (taken == $lines$) {
          unzip$lines$(from, sourceAt, fromStep, to, targetAt, toStep, n);
        }
        // #end
      }
    }
  }

  /**
   * How many elements so far apart to visit in a pass, for their cache lines to last until the
   * next.
   */
  private static int piece(int step) {
    int bytes = step * $parts$ * $Boxed$.BYTES;
    if (Math.abs(step) < 16) {
      return 16 * STRIDED_ROW;
    }
    // Lines a multiple of a kilobyte apart compete for a few of the cache's sets.
    return bytes % 1024 == 0 ? STRIDED_ROW / 4 : STRIDED_ROW;
  }

  // #each bundles
  /** Takes an element from each of $lines$ contiguous rows, and stores them side by side. */
  private static void zip$lines$(
      $type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep, int n) {
    // #for line < $lines$
    int row$line$ = (fromAt + $line$ * fromStep) * $parts$;
    // #end
    for (int i = 0, at = toAt * $parts$; i < n * $parts$; i += $parts$, at += toStep * $parts$) {
      // #for line < $lines$
      // #for p < $parts$
      $type$ value$line$$p$ = from[row$line$ + i + $p$];
      // #end
      // #end
      // #for line < $lines$
      // #for p < $parts$
      to[at + $line$ * $parts$ + $p$] = value$line$$p$;
      // #end
      // #end
    }
  }

  /** Deals each $lines$ neighbours out to as many contiguous rows. */
  private static void unzip$lines$(
      $type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep, int n) {
    // #for line < $lines$
    int row$line$ = (toAt + $line$ * toStep) * $parts$;
    // #end
    for (int i = 0, at = fromAt * $parts$;
        i < n * $parts$;
        i += $parts$, at += fromStep * $parts$) {
      // #for line < $lines$
      // #for p < $parts$
      $type$ value$line$$p$ = from[at + $line$ * $parts$ + $p$];
      // #end
      // #end
      // #for line < $lines$
      // #for p < $parts$
      to[row$line$ + i + $p$] = value$line$$p$;
      // #end
      // #end
    }
  }

  // #end

  private static void strided(
      $type$[] from,
      int fromAt,
      int fromStep,
      int fromRowStep,
      $type$[] to,
      int toAt,
      int toStep,
      int toRowStep,
      int count,
      int rows) {
    int piece = Math.min(piece(fromStep), piece(toStep));
    for (int start = 0; start < count; start += piece) {
      int n = Math.min(piece, count - start);
      int sourceAt = fromAt + start * fromStep;
      int targetAt = toAt + start * toStep;
      for (int row = 0; row < rows; row++) {
        copyRow(
            from,
            sourceAt + row * fromRowStep,
            fromStep,
            to,
            targetAt + row * toRowStep,
            toStep,
            n);
      }
    }
  }

  private static void copyRow(
      $type$[] from, int fromAt, int fromStep, $type$[] to, int toAt, int toStep, int n) {
    // #if complex
    for (int i = 0; i < n; i++) {
      to[2 * (toAt + i * toStep)] = from[2 * (fromAt + i * fromStep)];
      to[2 * (toAt + i * toStep) + 1] = from[2 * (fromAt + i * fromStep) + 1];
    }
    // #else
    // A step of 1 in the source lets the compiler lift that array's bounds checks out of the loop.
    if (toStep == 1) {
      for (int i = 0, at = fromAt; i < n; i++, at += fromStep) {
        to[toAt + i] = from[at];
      }
    } else if (fromStep == 1) {
      for (int i = 0, at = toAt; i < n; i++, at += toStep) {
        to[at] = from[fromAt + i];
      }
    } else {
      for (int i = 0; i < n; i++) {
        to[toAt + i * toStep] = from[fromAt + i * fromStep];
      }
    }
    // #end
  }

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
    $type$[] target = ($type$[]) to;
    switch (kind.type()) {
      // #each types as From where FromType=$Type$ or !Type=Byte and !Fromcomplex or complex
      case $FromTYPE$ -> {
        // #if FromType=$Type$ and !complex
        copyPlane(from, fromAt, fromStep, 0, target, toAt, toStep, 0, count, 1);
        // #else
        from$FromType$(kind, ($Fromtype$[]) from, fromAt, fromStep, target, toAt, toStep, count);
        // #end
      }
      // #end
      default -> throw new IllegalArgumentException("no cast from " + kind.type() + " to $TYPE$");
    }
  }

  // #each types as From where !Type=Byte and !Fromcomplex and !FromType=$Type$ or complex
  @SuppressWarnings("UnusedVariable") // Only some types have marks to read from the operand.
  private static void from$FromType$(
      Operand kind,
      $Fromtype$[] from,
      int fromAt,
      int fromStep,
      $type$[] to,
      int toAt,
      int toStep,
      int n) {
    // #if Fromcomplex
    $type$ sign = kind.conjugate() ? -1 : 1;
    for (int i = 0; i < n; i++) {
      int at = 2 * (fromAt + i * fromStep);
      to[2 * (toAt + i * toStep)] = ($type$) from[at];
      to[2 * (toAt + i * toStep) + 1] = sign * ($type$) from[at + 1];
    }
    // #else
    // #if Fromnarrow
    int mask = kind.unsigned() ? (1 << $FromType$.SIZE) - 1 : -1;
    // #end
    // #if !complex
    if (fromStep == 1 && toStep == 1) {
      for (int i = 0; i < n; i++) {
        to[toAt + i] = ($type$) $Fromwiden$(from[fromAt + i]);
      }
      return;
    }
    // #end
    for (int i = 0; i < n; i++) {
      to[(toAt + i * toStep) * $parts$] = ($type$) $Fromwiden$(from[fromAt + i * fromStep]);
      // #if complex
      to[(toAt + i * toStep) * 2 + 1] = 0;
      // #end
    }
    // #end
  }
  // #end
}
