package org.einsum4j.benchmarks;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Out;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Calls so small that any overhead shows. */
@State(Scope.Thread)
public class SmallCallBenchmarks {
  interface Kernels {
    @Einsum(value = "ij,jk->ik", sizes = "i=3, j=3, k=3")
    void product3(double[][] a, double[][] b, @Out double[][] c);

    @Einsum(value = "ij,jk->ik", sizes = "i=4, j=4, k=4")
    void product4(double[][] a, double[][] b, @Out double[][] c);

    /** A linear tetrahedron's stiffness, from its shape functions' gradients and a conductivity. */
    @Einsum(value = "ai,ij,bj->ab", sizes = "a=4, b=4, i=3, j=3")
    void stiffness(double[][] g, double[][] d, double[][] alsoG, @Out double[][] k);

    @Einsum("ij,jk->ik")
    double[][] anyArrays(double[][] a, double[][] b);

    @Einsum("ij,jk->ik")
    DoubleTensor anyTensors(DoubleTensor a, DoubleTensor b);
  }

  private static final Kernels KERNELS = new SmallCallBenchmarks_KernelsImpl();

  private final Random random = new Random(1);
  private final double[][] a3 = randomRows(3, 3);
  private final double[][] b3 = randomRows(3, 3);
  private final double[][] c3 = new double[3][3];
  private final double[][] a4 = randomRows(4, 4);
  private final double[][] b4 = randomRows(4, 4);
  private final double[][] c4 = new double[4][4];
  private final double[][] gradients = randomRows(4, 3);
  private final DoubleTensor tensorA = DoubleTensor.copyOf(a3);
  private final DoubleTensor tensorB = DoubleTensor.copyOf(b3);

  @Benchmark
  public double[][] sized3() {
    KERNELS.product3(a3, b3, c3);
    return c3;
  }

  @Benchmark
  public double[][] unrolled3() {
    Unrolled.product3(a3, b3, c3);
    return c3;
  }

  @Benchmark
  public double[][] sized4() {
    KERNELS.product4(a4, b4, c4);
    return c4;
  }

  @Benchmark
  public double[][] unrolled4() {
    Unrolled.product4(a4, b4, c4);
    return c4;
  }

  @Benchmark
  public double[][] sizedStiffness() {
    KERNELS.stiffness(gradients, a3, gradients, c4);
    return c4;
  }

  @Benchmark
  public double[][] unrolledStiffness() {
    Unrolled.stiffness(gradients, a3, c4);
    return c4;
  }

  @Benchmark
  public double[][] unsizedArrays() {
    return KERNELS.anyArrays(a3, b3);
  }

  @Benchmark
  public DoubleTensor unsizedTensors() {
    return KERNELS.anyTensors(tensorA, tensorB);
  }

  private double[][] randomRows(int rows, int columns) {
    double[][] matrix = new double[rows][];
    Arrays.setAll(matrix, row -> random.doubles(columns).toArray());
    return matrix;
  }
}
