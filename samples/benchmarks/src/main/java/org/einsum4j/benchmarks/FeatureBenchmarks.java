package org.einsum4j.benchmarks;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.ByteTensor;
import org.einsum4j.ComplexFloatTensor;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;
import org.einsum4j.Gradient;
import org.einsum4j.IntTensor;
import org.einsum4j.Semiring;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One large matrix product in each element type, semiring and kind of operand. */
@State(Scope.Benchmark)
public class FeatureBenchmarks {
  private static final int N = 1024;
  private static final String PRODUCT = "ij,jk->ik";

  interface Kernels {
    @Einsum(PRODUCT)
    FloatTensor real(FloatTensor a, FloatTensor b);

    @Einsum(PRODUCT)
    ComplexFloatTensor complex(ComplexFloatTensor a, ComplexFloatTensor b);

    @Einsum(value = PRODUCT, semiring = Semiring.MIN_PLUS)
    FloatTensor minPlus(FloatTensor a, FloatTensor b);

    @Einsum(PRODUCT)
    IntTensor ints(IntTensor a, IntTensor b);

    @Einsum(PRODUCT)
    IntTensor bytes(ByteTensor a, ByteTensor b);

    @Gradient(of = "real", wrt = "a")
    FloatTensor gradient(FloatTensor a, FloatTensor b, FloatTensor dReal);

    @Einsum("ik,jk->ij")
    FloatTensor writtenOut(FloatTensor dReal, FloatTensor b);

    @Einsum(PRODUCT)
    DoubleTensor doubleTensors(DoubleTensor a, DoubleTensor b);

    @Einsum(PRODUCT)
    double[][] doubleArrays(double[][] a, double[][] b);
  }

  private final Kernels kernels = new FeatureBenchmarks_KernelsImpl();
  private final Random random = new Random(1);
  private final FloatTensor realA = FloatTensor.random(random, N, N);
  private final FloatTensor realB = FloatTensor.random(random, N, N);
  private final FloatTensor dReal = FloatTensor.random(random, N, N);
  private final ComplexFloatTensor complexA = ComplexFloatTensor.random(random, N, N);
  private final ComplexFloatTensor complexB = ComplexFloatTensor.random(random, N, N);
  private final IntTensor intA = randomInts();
  private final IntTensor intB = randomInts();
  private final ByteTensor byteA = randomBytes();
  private final ByteTensor byteB = randomBytes();
  private final double[][] arrayA = randomRows();
  private final double[][] arrayB = randomRows();
  private final DoubleTensor doubleA = DoubleTensor.copyOf(arrayA);
  private final DoubleTensor doubleB = DoubleTensor.copyOf(arrayB);

  @Benchmark
  public FloatTensor real() {
    return kernels.real(realA, realB);
  }

  @Benchmark
  public ComplexFloatTensor complex() {
    return kernels.complex(complexA, complexB);
  }

  @Benchmark
  public FloatTensor minPlus() {
    return kernels.minPlus(realA, realB);
  }

  @Benchmark
  public IntTensor ints() {
    return kernels.ints(intA, intB);
  }

  @Benchmark
  public IntTensor bytes() {
    return kernels.bytes(byteA, byteB);
  }

  @Benchmark
  public FloatTensor gradient() {
    return kernels.gradient(realA, realB, dReal);
  }

  @Benchmark
  public FloatTensor writtenOut() {
    return kernels.writtenOut(dReal, realB);
  }

  @Benchmark
  public DoubleTensor doubleTensors() {
    return kernels.doubleTensors(doubleA, doubleB);
  }

  @Benchmark
  public double[][] doubleArrays() {
    return kernels.doubleArrays(arrayA, arrayB);
  }

  private IntTensor randomInts() {
    return IntTensor.wrap(random.ints(N * N, -128, 128).toArray(), N, N);
  }

  private ByteTensor randomBytes() {
    byte[] bytes = new byte[N * N];
    random.nextBytes(bytes);
    return ByteTensor.wrap(bytes, N, N);
  }

  private double[][] randomRows() {
    double[][] rows = new double[N][];
    Arrays.setAll(rows, row -> random.doubles(N).toArray());
    return rows;
  }
}
