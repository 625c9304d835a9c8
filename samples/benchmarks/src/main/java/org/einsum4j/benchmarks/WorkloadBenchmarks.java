package org.einsum4j.benchmarks;

import java.util.function.IntUnaryOperator;
import org.einsum4j.FloatTensor;
import org.ejml.data.FMatrixRMaj;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each workload in each Java contender. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter, and then calls the set-up.
public class WorkloadBenchmarks {
  @Param public Workload workload;

  private final WorkloadKernels kernels = new WorkloadKernelsImpl();
  private Operands operands;

  @Setup
  public void makeOperands() {
    operands = new Operands(workload, IntUnaryOperator.identity());
  }

  @Benchmark
  public FloatTensor einsum4j() {
    return kernels.run(workload, operands.tensors);
  }

  @Benchmark
  public float[] plainLoops() {
    return PlainLoops.run(workload, operands);
  }

  @Benchmark
  public FMatrixRMaj ejml() {
    return Ejml.run(workload, operands);
  }
}
