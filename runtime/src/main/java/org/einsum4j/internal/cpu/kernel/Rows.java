package org.einsum4j.internal.cpu.kernel;

/**
 * Arithmetic on rows of {@code n} elements in one type and semiring, whose sum and product {@code
 * +} and {@code *} stand for here. Rows are contiguous unless they have a step. {@code y} may be
 * {@code a}, at the same position.
 */
public interface Rows {
  /** {@code log(exp(a) + exp(b))}. Equal infinities have no difference, so equality goes first. */
  static double logAdd(double a, double b) {
    return Math.max(a, b) + Math.log1p(Math.exp(a == b ? 0 : -Math.abs(a - b)));
  }

  /** {@code y[i] = 0}. */
  void clear(Object y, int yAt, int n);

  /** {@code y[i] += a[i]}. */
  void add(Object a, int aAt, Object y, int yAt, int n);

  /** {@code y[0] += a[i]}. */
  void sum(Object a, int aAt, Object y, int yAt, int n);

  /** {@code y[i] = a[i] * b[i]}. */
  void multiply(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n);

  /** {@code y[i] += a[i] * b[i]}. */
  void multiplyAdd(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n);

  /** {@code y[i] = a[i] * b[0]}. */
  void scale(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n);

  /** {@code y[i] += a[i] * b[0]}. */
  void scaleAdd(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n);

  /** {@code y[0] += a[i] * b[i]}. */
  void dot(Object a, int aAt, Object b, int bAt, Object y, int yAt, int n);

  /** {@link #add} for four rows of {@code a} that lie {@code aLine} apart. */
  default void addFour(Object a, int aAt, int aLine, Object y, int yAt, int n) {
    for (int line = 0; line < 4; line++) {
      add(a, aAt + line * aLine, y, yAt, n);
    }
  }

  /** {@link #scaleAdd} for four rows of {@code a}, each with its own factor. */
  default void scaleAddFour(Object a, int aAt, int aLine, Object b, int bAt, int bLine, Object y, int yAt, int n) {
    for (int line = 0; line < 4; line++) {
      scaleAdd(a, aAt + line * aLine, b, bAt + line * bLine, y, yAt, n);
    }
  }

  /** {@link #dot} for four rows of {@code a} and one of {@code b}. */
  default void dotFour(Object a, int aAt, int aLine, Object b, int bAt, Object y, int yAt, int yLine, int n) {
    for (int line = 0; line < 4; line++) {
      dot(a, aAt + line * aLine, b, bAt, y, yAt + line * yLine, n);
    }
  }

  /** {@code y[i * yStep] += a[i * aStep]}, where {@code yStep} is 0 or 1. */
  void addStrided(Object a, int aAt, int aStep, Object y, int yAt, int yStep, int n);

  /** {@code y[i * yStep] += a[i * aStep] * b[i * bStep]}, where {@code yStep} is 0 or 1. */
  void multiplyAddStrided(
      Object a,
      int aAt,
      int aStep,
      Object b,
      int bAt,
      int bStep,
      Object y,
      int yAt,
      int yStep,
      int n);
}
