package org.einsum4j.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.runner.RunnerException;

/** Times each feature beside the plainer thing that it should keep up with. */
final class Comparisons {
  /** Two methods of a class of benchmarks, each with a name for readers. */
  private record Pair(
      Class<?> benchmarks, String title, String method, String baselineTitle, String baseline) {}

  private static final List<Pair> PAIRS =
      List.of(
          large("complex float", "complex", "float", "real"),
          large("min-plus float", "minPlus", "float", "real"),
          large("byte into int", "bytes", "int", "ints"),
          large("gradient", "gradient", "the same einsum written out", "writtenOut"),
          large("double[][]", "doubleArrays", "DoubleTensor", "doubleTensors"),
          small("3x3 product with sizes", "sized3", "unrolled3"),
          small("4x4 product with sizes", "sized4", "unrolled4"),
          small("tetrahedron's stiffness with sizes", "sizedStiffness", "unrolledStiffness"),
          small("3x3 product without sizes, new arrays", "unsizedArrays", "unrolled3"),
          small("3x3 product without sizes, new tensor", "unsizedTensors", "unrolled3"));

  /** A shared machine changes pace within seconds, so the two sides of a pair take turns. */
  private static final int TURNS = 3;

  private final Stopwatch stopwatch;
  private final List<Pair> pairs;

  /** Takes which comparisons to run, by title. */
  Comparisons(Predicate<String> filter, Stopwatch stopwatch) {
    this.stopwatch = stopwatch.halved();
    this.pairs = PAIRS.stream().filter(pair -> filter.test(pair.title())).toList();
  }

  private static Pair large(String title, String method, String baselineTitle, String baseline) {
    return new Pair(
        FeatureBenchmarks.class, "1024x1024 product, " + title, method, baselineTitle, baseline);
  }

  private static Pair small(String title, String method, String baseline) {
    return new Pair(SmallCallBenchmarks.class, title, method, "unrolled Java", baseline);
  }

  boolean isEmpty() {
    return pairs.isEmpty();
  }

  /** Prints its progress, and gives a Markdown table with its method. */
  String run() throws IOException, RunnerException {
    StringBuilder table =
        new StringBuilder(
            Text.tableHeading(
                List.of("case", "against", "time", "its time", "ratio", "bytes allocated"), 2));
    for (int n = 0; n < pairs.size(); n++) {
      Pair pair = pairs.get(n);
      Stopwatch.Cost cost = cost(pair, pair.method());
      Stopwatch.Cost baseline = cost(pair, pair.baseline());
      for (int turn = 1; turn < TURNS; turn++) {
        cost = cost.orQuicker(cost(pair, pair.method()));
        baseline = baseline.orQuicker(cost(pair, pair.baseline()));
      }
      String time = Text.time(cost.seconds());
      System.out.printf("[%s/%s] %-40s %s%n", n + 1, pairs.size(), pair.title(), time);
      table.append(
          Text.tableRow(
              List.of(
                  pair.title(),
                  pair.baselineTitle(),
                  time,
                  Text.time(baseline.seconds()),
                  Text.number(cost.seconds() / baseline.seconds()),
                  Text.number(Math.rint(cost.bytes())))));
    }
    return table + "\n" + stopwatch.method() + " The quickest of " + TURNS + " JVMs counts.";
  }

  private Stopwatch.Cost cost(Pair pair, String method) throws IOException, RunnerException {
    return stopwatch.measure(pair.benchmarks(), method, UnaryOperator.identity());
  }
}
