package org.einsum4j.internal.cpu.kernel;

/** The sum of the log-sum-exp semiring. */
final class Logarithms {
  private Logarithms() {}

  /** {@code log(exp(a) + exp(b))}. Equal infinities have no difference, so equality goes first. */
  static double add(double a, double b) {
    return Math.max(a, b) + Math.log1p(Math.exp(a == b ? 0 : -Math.abs(a - b)));
  }
}
