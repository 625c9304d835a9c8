package org.einsum4j.processor.plan;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.einsum4j.processor.plan.Network.Edge;

/**
 * A network with an extent for each label, in which orders have costs. Extents are held as
 * logarithms, since a product of hundreds overflows, and {@link StrictMath} makes a plan the same
 * on every machine.
 */
final class Scenario {
  /** Costs stop growing here, so that they can still be added and compared. */
  private static final double LARGEST_LOG = 690;

  /** An axis of 0 or 1 counts a little, so that the narrower of two orders wins a tie. */
  private static final double LEAST_EXTENT = 1.001;

  private final List<Edge> edges;
  private final double[] logExtents;
  private final double traffic;

  /**
   * Gives a network extents.
   *
   * @param traffic the cost, in terms, of writing and reading one element of an intermediate
   */
  Scenario(Network network, ToDoubleFunction<String> extents, double traffic) {
    this.edges = network.edges();
    this.logExtents =
        edges.stream()
            .mapToDouble(
                edge -> StrictMath.log(Math.max(LEAST_EXTENT, extents.applyAsDouble(edge.label()))))
            .toArray();
    this.traffic = traffic;
  }

  static double exp(double log) {
    return StrictMath.exp(Math.min(log, LARGEST_LOG));
  }

  List<Edge> edges() {
    return edges;
  }

  double logExtent(int edge) {
    return logExtents[edge];
  }

  double traffic() {
    return traffic;
  }

  /** The number of elements that a set of factors is contracted to. */
  double size(long factors) {
    return terms(factors, factors);
  }

  /** The number of terms in the step that joins two sets of factors. */
  double terms(long first, long second) {
    double log = 0;
    for (int n = 0; n < logExtents.length; n++) {
      Edge edge = edges.get(n);
      if (edge.survives(first) || edge.survives(second)) {
        log += logExtents[n];
      }
    }
    return exp(log);
  }

  /** The cost of the last step of an order. */
  double stepCost(Tree.Pair pair) {
    return terms(pair.first().factors(), pair.second().factors()) + traffic * size(pair.factors());
  }

  double cost(Tree tree) {
    return tree instanceof Tree.Pair pair
        ? cost(pair.first()) + cost(pair.second()) + stepCost(pair)
        : 0;
  }
}
