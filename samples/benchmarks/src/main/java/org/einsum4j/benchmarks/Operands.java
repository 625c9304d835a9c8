package org.einsum4j.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.einsum4j.Equation;
import org.einsum4j.FloatTensor;

/** One workload's random inputs, as arrays and as tensors over the same arrays. */
final class Operands {
  final float[][] arrays;
  final FloatTensor[] tensors;
  private final Map<String, Integer> extents = new HashMap<>();

  /** Takes what to make of each of the workload's extents, so that tests can shrink them. */
  Operands(Workload workload, IntUnaryOperator resize) {
    for (String entry : workload.extents.split(" ", -1)) {
      extents.put(entry.substring(0, 1), resize.applyAsInt(Integer.parseInt(entry.substring(2))));
    }
    Random random = new Random(1);
    List<int[]> shapes =
        Equation.parse(workload.equation).inputs().stream()
            .map(labels -> labels.stream().mapToInt(this::extent).toArray())
            .toList();
    arrays =
        shapes.stream()
            .map(shape -> FloatTensor.random(random, shape).toArray())
            .toArray(float[][]::new);
    tensors = new FloatTensor[arrays.length];
    Arrays.setAll(tensors, n -> FloatTensor.wrap(arrays[n], shapes.get(n)));
  }

  private int extent(String label) {
    return Objects.requireNonNull(extents.get(label), label);
  }

  /** The extents of one-letter labels. */
  int[] extents(String labels) {
    return labels.chars().map(label -> extent(Character.toString(label))).toArray();
  }
}
