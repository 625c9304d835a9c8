package org.einsum4j.internal.cpu.kernel;

import org.einsum4j.internal.loops.Loop;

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

  /** {@link #add} at each step of a loop that is summed. */
  default void addLines(Object a, int aAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      add(a, aAt + l * lines.first(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #sum} at each step of a loop. */
  default void sumLines(Object a, int aAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      sum(a, aAt + l * lines.first(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #multiply} at each step of a loop. {@code y} is not an operand. */
  default void multiplyLines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      multiply(
          a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #multiplyAdd} at each step of a loop that is summed. */
  default void multiplyAddLines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      multiplyAdd(
          a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #scale} at each step of a loop. {@code y} is not an operand. */
  default void scaleLines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      scale(
          a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #scaleAdd} at each step of a loop that is summed. */
  default void scaleAddLines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      scaleAdd(
          a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #dot} at each step of a loop. */
  default void dotLines(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines) {
    for (int l = 0; l < lines.extent(); l++) {
      dot(a, aAt + l * lines.first(), b, bAt + l * lines.second(), y, yAt + l * lines.result(), n);
    }
  }

  /** {@link #dotLines} at each step of a loop across {@code b}. Lines move through {@code a}. */
  default void dotGrid(
      Object a, int aAt, Object b, int bAt, Object y, int yAt, int n, Loop lines, Loop across) {
    for (int l = 0; l < across.extent(); l++) {
      dotLines(a, aAt, b, bAt + l * across.second(), y, yAt + l * across.result(), n, lines);
    }
  }
}
