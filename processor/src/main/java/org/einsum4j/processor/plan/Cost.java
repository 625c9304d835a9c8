package org.einsum4j.processor.plan;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * What an order costs, in multiply-adds, as a polynomial in the extents. It counts the terms of
 * each step and the traffic of each intermediate. The extent of the ellipsis is the product of its
 * axes'.
 */
public record Cost(List<Term> terms) {
  /** What it costs to write one element of an intermediate and read it back. */
  static final int TRAFFIC = 4;

  /** A weight times the extents of some labels, which may be none. */
  public record Term(int weight, List<String> labels) {}

  static Cost of(List<Step> steps) {
    Map<Set<String>, Integer> weights = new LinkedHashMap<>();
    for (Step step : steps) {
      weights.merge(new LinkedHashSet<>(step.labels()), 1, Integer::sum);
      if (step.result().kind() == Value.Kind.INTERMEDIATE) {
        weights.merge(new LinkedHashSet<>(step.result().labels()), TRAFFIC, Integer::sum);
      }
    }
    return new Cost(
        weights.entrySet().stream()
            .map(term -> new Term(term.getValue(), List.copyOf(term.getKey())))
            .toList());
  }

  /** The cost for the given extent of each label. */
  public double at(ToDoubleFunction<String> extents) {
    double sum = 0;
    for (Term term : terms) {
      sum += term.labels().stream().mapToDouble(extents).reduce(term.weight(), (a, b) -> a * b);
    }
    return sum;
  }
}
