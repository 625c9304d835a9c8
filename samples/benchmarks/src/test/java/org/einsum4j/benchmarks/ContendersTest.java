package org.einsum4j.benchmarks;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Equation;
import org.einsum4j.FloatTensor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A race is fair only if everyone computes the same thing. */
class ContendersTest {
  @ParameterizedTest
  @EnumSource
  void allAgreeOnAShrunkenWorkload(Workload workload) {
    Operands operands = new Operands(workload, extent -> 2 + extent % 11);
    FloatTensor ours = new WorkloadKernelsImpl().run(workload, operands.tensors);
    int[][] shapes = Arrays.stream(operands.tensors).map(FloatTensor::shape).toArray(int[][]::new);
    // Python is given the workload's equation, and einsum4j the annotation's.
    assertThat(ours.shape()).isEqualTo(Equation.parse(workload.equation).outputShape(shapes));
    assertClose(PlainLoops.run(workload, operands), ours);
    if (Ejml.WORKLOADS.contains(workload)) {
      assertClose(Ejml.run(workload, operands).data, ours);
    }
  }

  private static void assertClose(float[] actual, FloatTensor expected) {
    assertThat(actual).usingTolerance(1e-3).containsExactly(expected.toArray()).inOrder();
  }

  @Test
  void smallCallsAgreeWithUnrolledJava() {
    assertClose(new SmallCallBenchmarks().sized3(), new SmallCallBenchmarks().unrolled3());
    assertClose(new SmallCallBenchmarks().sized4(), new SmallCallBenchmarks().unrolled4());
    assertClose(
        new SmallCallBenchmarks().sizedStiffness(), new SmallCallBenchmarks().unrolledStiffness());
    assertClose(new SmallCallBenchmarks().unsizedArrays(), new SmallCallBenchmarks().unrolled3());
  }

  private static void assertClose(double[][] actual, double[][] expected) {
    assertThat(DoubleTensor.copyOf(actual).toArray())
        .usingTolerance(1e-12)
        .containsExactly(DoubleTensor.copyOf(expected).toArray())
        .inOrder();
  }
}
