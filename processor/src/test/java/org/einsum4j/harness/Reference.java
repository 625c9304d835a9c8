package org.einsum4j.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.einsum4j.Semiring;

/** Einsum by its definition: one term for each value of all the labels. */
final class Reference {
  private final Semiring semiring;
  final Dense result;

  /** For each element, the size of its terms together, which bounds its rounding error. */
  final double[] magnitude;

  /** Starts from the semiring's zero. */
  Reference(Semiring semiring, int[] shape) {
    this.semiring = semiring;
    result = new Dense(shape);
    magnitude = new double[result.re.length];
    Arrays.fill(
        result.re,
        switch (semiring) {
          case MIN_PLUS -> Double.POSITIVE_INFINITY;
          case MAX_PLUS, LOG_SUM_EXP -> Double.NEGATIVE_INFINITY;
          default -> 0;
        });
  }

  /** Values, and the labels of each of their axes. */
  record Factor(Dense values, List<List<String>> axes) {
    Factor conjugate() {
      return new Factor(values.conjugate(), axes);
    }
  }

  /** Adds every term. Along an axis of extent 1, a factor is repeated and the result is summed. */
  void add(List<Factor> factors, List<List<String>> output, Map<String, Integer> extents) {
    List<String> labels = new ArrayList<>(extents.keySet());
    int[] box = labels.stream().mapToInt(extents::get).toArray();
    List<Place> places = new ArrayList<>();
    factors.forEach(factor -> places.add(new Place(factor.values(), factor.axes(), labels)));
    Place target = new Place(result, output, labels);
    boolean multiplies = semiring == Semiring.SUM_PRODUCT || semiring == Semiring.MAX_PRODUCT;
    int[] point = new int[box.length];
    for (boolean more = Dense.size(box) > 0; more; more = Dense.advance(point, box)) {
      double re = multiplies ? 1 : 0;
      double im = 0;
      for (Place place : places) {
        int at = place.position(point, box);
        double a = place.values.re[at];
        double b = place.values.im[at];
        double next = multiplies ? re * a - im * b : re + a;
        im = re * b + im * a;
        re = next;
      }
      join(target.position(point, box), re, im);
    }
  }

  /** Adds {@code scale * addend}, where the addend broadcasts. */
  void add(Dense addend, Dense scale) {
    int[] index = new int[result.shape.length];
    for (int n = 0; n < result.re.length; n++, Dense.advance(index, result.shape)) {
      int at = addend.position(index);
      double re = addend.re[at];
      double im = addend.im[at];
      join(n, scale.re[0] * re - scale.im[0] * im, scale.re[0] * im + scale.im[0] * re);
    }
  }

  private void join(int at, double re, double im) {
    double old = result.re[at];
    result.re[at] =
        switch (semiring) {
          case SUM_PRODUCT -> old + re;
          case MIN_PLUS -> Math.min(old, re);
          case MAX_PLUS, MAX_PRODUCT -> Math.max(old, re);
          case LOG_SUM_EXP -> Math.max(old, re) + Math.log1p(Math.exp(-Math.abs(old - re)));
        };
    result.im[at] += im;
    magnitude[at] += Math.abs(re) + Math.abs(im);
  }

  /** Finds the element that a value of all the labels names. */
  private static final class Place {
    private final Dense values;
    private final int[][] axes;
    private final int[] index;

    Place(Dense values, List<List<String>> axes, List<String> labels) {
      this.values = values;
      this.axes =
          axes.stream()
              .map(axis -> axis.stream().mapToInt(labels::indexOf).toArray())
              .toArray(int[][]::new);
      this.index = new int[axes.size()];
    }

    int position(int[] point, int[] box) {
      for (int axis = 0; axis < axes.length; axis++) {
        index[axis] = 0;
        for (int label : axes[axis]) {
          index[axis] = index[axis] * box[label] + point[label];
        }
      }
      return values.position(index);
    }
  }
}
