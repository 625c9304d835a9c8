package org.einsum4j.gpucheck;

import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.einsum4j.DoubleTensor;

/** One of {@link TimedKernels} at one of its sizes. */
record Workload(Timed.Kind kind, Problem problem) {

  static List<Workload> all() {
    return Problem.kernelsOf(TimedKernels.class).stream()
        .flatMap(
            kernel ->
                Arrays.stream(kernel.getAnnotationsByType(Timed.class))
                    .map(size -> new Workload(size.kind(), Problem.of(kernel, size.extents()))))
        .sorted(Comparator.comparing(Workload::kind))
        .toList();
  }

  String equation() {
    List<String> axes = tensors().map(Problem::axes).toList();
    int result = axes.size() - 1;
    return String.join(",", axes.subList(0, result)) + "->" + axes.get(result);
  }

  int elementBytes() {
    return problem.kernel().getParameterTypes()[0] == DoubleTensor.class
        ? Double.BYTES
        : Float.BYTES;
  }

  /** The size of the operands and the result together. */
  double bytes() {
    return tensors().mapToDouble(problem::size).sum() * elementBytes();
  }

  private Stream<Parameter> tensors() {
    return Problem.tensorsOf(problem.kernel()).stream();
  }

  /** Such as {@code ij,jk->ik float32 i=2 j=3 k=4}, which is how {@link Torch} takes it. */
  @Override
  public String toString() {
    return equation() + " float" + elementBytes() * Byte.SIZE + " " + problem.extentsText();
  }
}
