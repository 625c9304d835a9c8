package org.einsum4j.processor.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.internal.notation.Axis;
import org.einsum4j.processor.model.Formula;

/** Which factors hold which labels: all that the order of contraction depends on, but extents. */
record Network(int factorCount, List<Edge> edges) {

  /**
   * A label that some factor holds.
   *
   * @param holders the set of those factors
   * @param kept whether the output has it
   */
  record Edge(String label, long holders, boolean kept) {

    /** Whether the label is still there once a set of factors has been contracted. */
    boolean survives(long factors) {
      return (holders & factors) != 0 && (kept || (holders & ~factors) != 0);
    }
  }

  static Network of(Formula formula) {
    Map<String, Long> holders = new LinkedHashMap<>();
    for (int n = 0; n < formula.factors().size(); n++) {
      for (String label : formula.factors().get(n).subscript().labels()) {
        holders.merge(label, 1L << n, (a, b) -> a | b);
      }
    }
    List<String> output = formula.output().labels();
    return new Network(
        formula.factors().size(),
        holders.entrySet().stream()
            .map(held -> new Edge(held.getKey(), held.getValue(), output.contains(held.getKey())))
            .toList());
  }

  /** The most labels, beside an ellipsis, that a step of an order writes. */
  int width(Tree order) {
    if (!(order instanceof Tree.Pair pair)) {
      return 0;
    }
    List<String> labels = survivors(pair.factors());
    int written = labels.size() - (labels.contains(Axis.ELLIPSIS) ? 1 : 0);
    return Math.max(written, Math.max(width(pair.first()), width(pair.second())));
  }

  /** The labels of the value that a set of factors is contracted to. */
  List<String> survivors(long factors) {
    return edges.stream().filter(edge -> edge.survives(factors)).map(Edge::label).toList();
  }
}
