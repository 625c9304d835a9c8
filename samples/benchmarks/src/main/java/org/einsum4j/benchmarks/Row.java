package org.einsum4j.benchmarks;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** One workload's seconds a call, for each contender that ran it. */
record Row(Workload workload, Map<Contender, Double> seconds) {
  Row(Workload workload) {
    this(workload, new EnumMap<>(Contender.class));
  }

  double ours() {
    return Objects.requireNonNull(seconds.get(Contender.EINSUM4J));
  }

  /** The time of the faster of NumPy and PyTorch, over einsum4j's. */
  OptionalDouble speedUp() {
    return Stream.of(Contender.NUMPY, Contender.PYTORCH)
        .filter(seconds::containsKey)
        .mapToDouble(peer -> Objects.requireNonNull(seconds.get(peer)) / ours())
        .min();
  }
}
