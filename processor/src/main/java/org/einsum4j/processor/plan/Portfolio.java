package org.einsum4j.processor.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.einsum4j.internal.notation.Bracket;

/**
 * Chooses a few orders of which one is near the best for nearly any extents. It draws the extents
 * that no hint gives, finds the best order for each draw, and keeps the orders that help most.
 */
final class Portfolio {
  private static final double SMALLEST_EXTENT = 2;
  private static final double LARGEST_EXTENT = 1000;

  /** Real networks often have one extent throughout, so one draw in this many does. */
  private static final int UNIFORM_DRAW = 8;

  /** An order earns its code by cutting the geometric mean of the cost by this fraction. */
  private static final double WORTHWHILE_GAIN = 0.002;

  /** With every extent known, the fewest terms win and traffic only breaks ties. */
  private static final double TIE_BREAKING_TRAFFIC = 1e-7;

  private final Network network;
  private final List<Bracket> brackets;
  private final Map<String, Integer> hints;

  /** The algorithm of {@link Random} is specified, so the draws are the same on every JDK. */
  private final Random random = new Random(1);

  Portfolio(Network network, List<Bracket> brackets, Map<String, Integer> hints) {
    this.network = network;
    this.brackets = brackets;
    this.hints = hints;
  }

  /** The orders to generate, the most often useful first. */
  List<Tree> orders() {
    if (network.factorCount() <= 2) {
      return List.of(leaves().stream().reduce(Tree::join).orElseThrow());
    }
    if (network.edges().stream().allMatch(edge -> hints.containsKey(edge.label()))) {
      return List.of(best(scenario(this::randomExtent, TIE_BREAKING_TRAFFIC)));
    }
    Effort effort = Effort.forFactors(network.factorCount());
    List<Scenario> scenarios = IntStream.range(0, effort.draws()).mapToObj(this::draw).toList();
    Map<Tree, double[]> logCosts = new LinkedHashMap<>();
    for (Scenario scenario : scenarios) {
      logCosts.computeIfAbsent(
          best(scenario),
          tree ->
              scenarios.stream().mapToDouble(each -> StrictMath.log(each.cost(tree))).toArray());
    }
    return mostHelpful(logCosts, effort);
  }

  /** How many extents to draw and how many orders to keep, which bound the time to compile. */
  private record Effort(int draws, int orders) {
    static Effort forFactors(int count) {
      if (count <= 8) {
        return new Effort(75 * count, 32);
      }
      return count <= ExhaustiveSearch.MAX_PARTS
          ? new Effort(300, 16)
          : new Effort(Math.max(4, 256 / count), Math.max(2, 96 / count));
    }
  }

  private Scenario draw(int number) {
    double shared = randomExtent();
    return scenario(number % UNIFORM_DRAW == 0 ? () -> shared : this::randomExtent, Cost.TRAFFIC);
  }

  private Scenario scenario(DoubleSupplier unknown, double traffic) {
    return new Scenario(
        network,
        label -> hints.containsKey(label) ? hints.get(label) : unknown.getAsDouble(),
        traffic);
  }

  private double randomExtent() {
    return SMALLEST_EXTENT * StrictMath.pow(LARGEST_EXTENT / SMALLEST_EXTENT, random.nextDouble());
  }

  private List<Tree> leaves() {
    return IntStream.range(0, network.factorCount()).<Tree>mapToObj(Tree.Leaf::new).toList();
  }

  /** The best order found that obeys the brackets. */
  private Tree best(Scenario scenario) {
    List<Tree> parts = new ArrayList<>(leaves());
    for (Bracket bracket : brackets) {
      long inside = (-1L << bracket.first()) & (-1L >>> (Long.SIZE - 1 - bracket.last()));
      List<Tree> members = parts.stream().filter(part -> (part.factors() & inside) != 0).toList();
      parts.removeAll(members);
      parts.add(join(members, scenario));
    }
    return join(parts, scenario);
  }

  private static Tree join(List<Tree> parts, Scenario scenario) {
    return parts.size() <= ExhaustiveSearch.MAX_PARTS
        ? ExhaustiveSearch.join(parts, scenario)
        : GreedySearch.join(parts, scenario);
  }

  private static List<Tree> mostHelpful(Map<Tree, double[]> logCosts, Effort effort) {
    List<Tree> kept = new ArrayList<>();
    double[] lowest = new double[effort.draws()];
    Arrays.fill(lowest, Double.POSITIVE_INFINITY);
    while (kept.size() < effort.orders()) {
      Tree choice = null;
      double[] lowestWithChoice = lowest;
      double toBeat = mean(lowest) - WORTHWHILE_GAIN;
      for (Map.Entry<Tree, double[]> candidate : logCosts.entrySet()) {
        double[] lowered = lowerOfEach(lowest, candidate.getValue());
        if (mean(lowered) < toBeat) {
          choice = candidate.getKey();
          lowestWithChoice = lowered;
          toBeat = mean(lowered);
        }
      }
      if (choice == null) {
        break;
      }
      kept.add(choice);
      lowest = lowestWithChoice;
    }
    return kept;
  }

  private static double[] lowerOfEach(double[] a, double[] b) {
    double[] lower = new double[a.length];
    Arrays.setAll(lower, n -> Math.min(a[n], b[n]));
    return lower;
  }

  private static double mean(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum / values.length;
  }
}
