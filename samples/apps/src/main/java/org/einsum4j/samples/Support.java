package org.einsum4j.samples;

import java.util.Locale;
import java.util.Random;
import org.einsum4j.DoubleTensor;

/** What the samples share: made-up inputs, checks and a line of output. */
final class Support {
  private Support() {}

  /** Normally distributed elements with a mean of 0. */
  static DoubleTensor gaussian(Random random, double deviation, int... shape) {
    double[] data = DoubleTensor.zeros(shape).toArray();
    for (int n = 0; n < data.length; n++) {
      data[n] = deviation * random.nextGaussian();
    }
    return DoubleTensor.wrap(data, shape);
  }

  static void checkClose(String what, double actual, double expected, double tolerance) {
    if (Double.isNaN(actual) || Double.isNaN(expected) || Math.abs(actual - expected) > tolerance) {
      throw new AssertionError(what + " is " + actual + ", and should be " + expected);
    }
  }

  static void check(boolean holds, String fault) {
    if (!holds) {
      throw new AssertionError(fault);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  static void report(Class<?> sample, String format, Object... values) {
    String outcome = String.format(Locale.ROOT, format, values);
    System.out.printf("%-18s %s%n", sample.getSimpleName(), outcome);
  }
}
