package org.einsum4j.internal.cpu;

import java.util.List;
import org.einsum4j.Semiring;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;

/** A step computed term by term, in doubles. */
final class Reference {
  private final Space space;
  private final double[] first;
  private final double[] second;

  /** Pairs of real and imaginary parts, like the operands. */
  private final double[] sums;

  private final boolean[] written;

  private Reference(Space space) {
    this.space = space;
    first = pairs(space.first());
    second = space.second() == null ? null : pairs(space.second());
    sums = pairs(space.result());
    written = new boolean[sums.length / 2];
  }

  /** What the result's whole array must hold after the step, as {@link #pairs} gives it. */
  static double[] expected(Space space) {
    Reference reference = new Reference(space);
    int secondAt = space.second() == null ? 0 : space.second().offset();
    reference.walk(space.loops(), space.first().offset(), secondAt, space.result().offset());
    return reference.finish();
  }

  private void walk(List<Loop> loops, int a, int b, int y) {
    if (loops.isEmpty()) {
      addTerm(a, b, y);
      return;
    }
    Loop loop = loops.get(0);
    List<Loop> inner = List.copyOf(loops.subList(1, loops.size()));
    for (int n = 0; n < loop.extent(); n++) {
      walk(inner, a + n * loop.first(), b + n * loop.second(), y + n * loop.result());
    }
  }

  private void addTerm(int a, int b, int y) {
    double re = first[2 * a];
    double im = first[2 * a + 1];
    Semiring semiring = space.semiring();
    if (second != null && space.type().isComplex()) {
      re = first[2 * a] * second[2 * b] - first[2 * a + 1] * second[2 * b + 1];
      im = first[2 * a] * second[2 * b + 1] + first[2 * a + 1] * second[2 * b];
    } else if (second != null) {
      boolean times = semiring == Semiring.SUM_PRODUCT || semiring == Semiring.MAX_PRODUCT;
      re = times ? re * second[2 * b] : re + second[2 * b];
    }
    sums[2 * y] = written[y] ? plus(sums[2 * y], re) : re;
    sums[2 * y + 1] = written[y] ? sums[2 * y + 1] + im : im;
    written[y] = true;
  }

  private double plus(double x, double y) {
    return switch (space.semiring()) {
      case SUM_PRODUCT -> x + y;
      case MAX_PLUS, MAX_PRODUCT -> Math.max(x, y);
      case MIN_PLUS -> Math.min(x, y);
      case LOG_SUM_EXP -> Math.log(Math.exp(x) + Math.exp(y));
    };
  }

  private double[] finish() {
    double[] old = pairs(space.result());
    double[] scale =
        space.scale() == null
            ? null
            : pairs(new Operand(space.type(), space.scale(), 0, false, false));
    for (int y = 0; y < written.length; y++) {
      double re = sums[2 * y];
      double im = sums[2 * y + 1];
      if (written[y] && scale != null) {
        sums[2 * y] = re * scale[0] - im * scale[1];
        sums[2 * y + 1] = re * scale[1] + im * scale[0];
      }
      if (written[y] && space.accumulate()) {
        sums[2 * y] = plus(sums[2 * y], old[2 * y]);
        sums[2 * y + 1] += old[2 * y + 1];
      }
    }
    return sums;
  }

  /** An operand's whole array, as pairs of real and imaginary parts. */
  static double[] pairs(Operand operand) {
    int parts = operand.type().parts();
    double[] pairs = new double[java.lang.reflect.Array.getLength(operand.storage()) / parts * 2];
    for (int n = 0; n < pairs.length / 2; n++) {
      pairs[2 * n] = get(operand.storage(), n * parts);
      if (parts == 2) {
        pairs[2 * n + 1] = get(operand.storage(), 2 * n + 1) * (operand.conjugate() ? -1 : 1);
      }
    }
    return pairs;
  }

  private static double get(Object array, int at) {
    if (array instanceof float[] floats) {
      return floats[at];
    } else if (array instanceof double[] doubles) {
      return doubles[at];
    } else if (array instanceof int[] ints) {
      return ints[at];
    } else if (array instanceof long[] longs) {
      return (double) longs[at];
    }
    return array instanceof short[] shorts ? shorts[at] : ((byte[]) array)[at];
  }

  static void set(Object array, int at, int value) {
    if (array instanceof float[] floats) {
      floats[at] = value;
    } else if (array instanceof double[] doubles) {
      doubles[at] = value;
    } else if (array instanceof int[] ints) {
      ints[at] = value;
    } else if (array instanceof long[] longs) {
      longs[at] = value;
    } else if (array instanceof short[] shorts) {
      shorts[at] = (short) value;
    } else {
      ((byte[]) array)[at] = (byte) value;
    }
  }
}
