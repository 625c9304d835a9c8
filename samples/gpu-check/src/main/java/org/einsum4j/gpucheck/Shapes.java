package org.einsum4j.gpucheck;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * The families of extents, which between them reach each kind of kernel and each edge of a tile.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum Shapes {
  RAGGED(List.of(17, 33, 63, 100, 129, 257, 1001)),
  ALIGNED(List.of(16, 64, 128, 256, 1024, 2048)),
  /** Enough outputs for the largest tiles. */
  WIDE(8, List.of(24, 29), List.of(1925, 2047, 2048)),
  NARROW(2, List.of(24, 37, 100), List.of(12, 16, 20_000, 30_001)),
  TINY(List.of(1, 2, 3, 5)),
  SKINNY(List.of(1, 3, 8, 24, 1000, 4099)),
  LONG(List.of(2, 4, 7, 70_001, 3_000_000)),
  EMPTY(List.of(0, 0, 1, 40));

  /** How many times fewer elements than terms a tensor may have. */
  private static final int TERMS_AN_ELEMENT = 4;

  private final int allowance;
  private final List<Integer> shared;
  private final List<Integer> others;

  Shapes(List<Integer> choices) {
    this(1, choices, choices);
  }

  /**
   * Takes how many times the usual terms it may have, the extents for an axis that the first two
   * tensors share, and those for the other axes.
   */
  Shapes(int allowance, List<Integer> shared, List<Integer> others) {
    this.allowance = allowance;
    this.shared = shared;
    this.others = others;
  }

  /** Draws extents, and halves the largest until the problem is small enough. */
  Problem draw(Method kernel, double usualTerms, RandomGenerator random) {
    List<String> axes = Problem.tensorsOf(kernel).stream().map(Problem::axes).toList();
    Map<Character, Integer> extents = new TreeMap<>();
    for (char axis : String.join("", axes).replaceAll("\\d", "").toCharArray()) {
      boolean isShared = axes.stream().limit(2).filter(own -> own.indexOf(axis) >= 0).count() == 2;
      List<Integer> choices = isShared ? shared : others;
      extents.put(axis, choices.get(random.nextInt(choices.size())));
    }
    Problem problem = new Problem(kernel, extents);
    while (problem.terms() > allowance * usualTerms
        || largestTensor(problem) > usualTerms / TERMS_AN_ELEMENT) {
      var largest = Collections.max(extents.entrySet(), Map.Entry.comparingByValue());
      largest.setValue((largest.getValue() + 1) / 2);
    }
    return problem;
  }

  private static double largestTensor(Problem problem) {
    return Problem.tensorsOf(problem.kernel()).stream().mapToDouble(problem::size).max().orElse(0);
  }
}
