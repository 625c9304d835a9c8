package org.einsum4j.processor.plan;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What an order costs, in multiply-adds, as a polynomial in the extents. It counts the terms of
 * each step and the traffic of each intermediate. The extent of the ellipsis is the product of its
 * axes'.
 */
public record Cost(List<Term> terms) {

  /** A weight times the extents of some labels, which may be none. */
  public record Term(int weight, List<String> labels) {}

  /** The cost for the given extent of each label. */
  public double at(ToDoubleFunction<String> extents) {
    double sum = 0;
    for (Term term : terms) {
      sum += term.labels().stream().mapToDouble(extents).reduce(term.weight(), (a, b) -> a * b);
    }
    return sum;
  }
}
