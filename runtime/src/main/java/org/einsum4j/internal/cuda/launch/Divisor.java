package org.einsum4j.internal.cuda.launch;

/**
 * Division as a multiplication, since a GPU has no instruction for it. For any {@code n} below
 * 2^31, the quotient is {@code (high(n * multiplier) + n) >>> shift}, where the multiplier is
 * unsigned and {@code high} takes the upper 32 bits.
 */
record Divisor(int multiplier, int shift) {

  static Divisor of(int divisor) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(divisor - 1);
    return new Divisor((int) ((((1L << shift) - divisor) << Integer.SIZE) / divisor + 1), shift);
  }
}
