package org.einsum4j.cuda.algebra;

import org.einsum4j.cuda.ptx.Type;
import org.einsum4j.cuda.ptx.Value;

/** The exponential and the logarithm, over the ranges that {@link LogSum} needs. */
final class Exponentials {
  private static final double LN_2 = 0x1.62e42fefa39efp-1;

  /** What {@link #LN_2} lacks of the true value. */
  private static final double LN_2_REST = 0x1.abc9e3b39803fp-56;

  /** Adding this rounds a double to an integer, and leaves that in its low bits. */
  private static final double ROUNDER = 0x1.8p52;

  /** Its exponential is still a normal double, and vanishes beside any weight. */
  private static final double LOWEST = -700;

  /** The first term left out of the series is below 2^-57. */
  private static final int DEGREE = 13;

  private static final int FRACTION_BITS = 52;

  private Exponentials() {}

  /** Of a number that is not positive. The hardware has it only for floats. */
  static Value exp(Value x) {
    Value log2OfE = x.constant(1 / LN_2);
    if (x.type() == Type.F32) {
      return x.times(log2OfE).typed("ex2.approx");
    }
    Value bounded = x.isBelow(x.constant(LOWEST)).select(x.constant(LOWEST), x);
    Value rounded = bounded.timesPlus(log2OfE, x.constant(ROUNDER));
    Value twos = rounded.minus(x.constant(ROUNDER));
    Value rest = twos.timesPlus(x.constant(-LN_2_REST), twos.timesPlus(x.constant(-LN_2), bounded));
    Value series = x.constant(inverseFactorial(DEGREE));
    for (int power = DEGREE - 1; power >= 0; power--) {
      series = rest.timesPlus(series, x.constant(inverseFactorial(power)));
    }
    Value exponent = rounded.reinterpretedAs(Type.S64).plus(Double.MAX_EXPONENT);
    return series.times(
        exponent.shiftedLeft(x.code().integer(FRACTION_BITS)).reinterpretedAs(Type.F64));
  }

  /** Of a number from 1 to 2^31. A double's is the float's, corrected by two terms of a series. */
  static Value log(Value x) {
    Value binary = x.convertedTo(Type.F32).typed("lg2.approx").convertedTo(x.type());
    Value estimate = binary.times(x.constant(LN_2));
    if (x.type() == Type.F32) {
      return estimate;
    }
    Value error = x.timesPlus(exp(estimate.negated()), x.constant(-1));
    return error.timesPlus(error.timesPlus(x.constant(-0.5), x.constant(1)), estimate);
  }

  private static double inverseFactorial(int n) {
    double factorial = 1;
    for (int factor = 2; factor <= n; factor++) {
      factorial *= factor;
    }
    return 1 / factorial;
  }
}
