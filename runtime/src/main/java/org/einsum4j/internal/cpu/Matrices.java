package org.einsum4j.internal.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.einsum4j.internal.loops.Loop;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;

/**
 * A step of two operands, seen as a batch of matrix products {@code C = A B}. A is the first
 * operand and B the second. Each of the four groups may hold many loops, with any strides.
 */
record Matrices(
    Space space, List<Loop> batch, List<Loop> rows, List<Loop> columns, List<Loop> depth) {

  static Matrices of(Space space) {
    Matrices matrices =
        new Matrices(
            space, new ArrayList<>(2), new ArrayList<>(3), new ArrayList<>(3), new ArrayList<>(2));
    for (Loop loop : space.loops()) {
      matrices.groupOf(loop).add(loop);
    }
    return matrices;
  }

  private List<Loop> groupOf(Loop loop) {
    if (loop.isSummed()) {
      return depth;
    }
    if ((loop.first() == 0) == (loop.second() == 0)) {
      return batch;
    }
    return loop.second() == 0 ? rows : columns;
  }

  static double count(List<Loop> loops) {
    double count = 1;
    for (Loop loop : loops) {
      count *= loop.extent();
    }
    return count;
  }

  Operand b() {
    return Objects.requireNonNull(space.second());
  }

  /** The same product with the operands exchanged, and so the rows with the columns. */
  Matrices exchanged() {
    return of(space.exchanged());
  }
}
