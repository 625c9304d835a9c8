package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertThat;
import static java.lang.Float.NaN;
import static org.einsum4j.kernels.Tensors.filled;
import static org.einsum4j.kernels.Tensors.floats;
import static org.einsum4j.kernels.Tensors.ones;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.ByteTensor;
import org.einsum4j.Complex;
import org.einsum4j.ComplexFloatTensor;
import org.einsum4j.Device;
import org.einsum4j.FloatTensor;
import org.einsum4j.harness.Compiled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The promises about numerics and odd arguments that small whole numbers cannot show. */
class SemanticsTest {
  private static final Compiled COMPILED =
      Compiled.of(
          """
          @Einsum("ij,jk->ik") FloatTensor product(FloatTensor a, FloatTensor b);
          @Einsum("ij,jk->ik") double[][] nested(double[][] a, double[][] b);
          @Einsum("ij,jk->ik") void nestedInto(double[][] a, double[][] b, @Out double[][] y);
          @Einsum("ij,j->j") double[] hidden(double[][] a, double[] b);
          @Einsum("ij,jk->ik")
          void update(FloatTensor a, FloatTensor b, @Out @Addend FloatTensor y, @AddendScale float beta);
          @Einsum("ij->ji") FloatTensor plus(FloatTensor a, @Addend FloatTensor c, @AddendScale float beta);
          @Einsum("ij->ji") FloatTensor turn(FloatTensor a);
          @Einsum("ij->ij") FloatTensor same(FloatTensor a);
          @Einsum("i->ii") FloatTensor embed(FloatTensor a);
          @Einsum("ii->") float trace(FloatTensor a);
          @Einsum("i,i->") int wrapping(int[] a, int[] b);
          @Einsum("i,i->") long wide(long[] a, int[] b);
          @Einsum("i->") int brightness(@Unsigned ByteTensor a);
          @Einsum("i,i->") Complex inner(@Conjugate ComplexFloatTensor a, ComplexFloatTensor b);
          @Einsum("ij->ji") void realIntoItself(FloatTensor a, @Out ComplexFloatTensor y);
          @Einsum(value = "ij,j->i", semiring = Semiring.MAX_PLUS) FloatTensor max(FloatTensor a, FloatTensor b);
          @Einsum(value = "ij,j->i", semiring = Semiring.MIN_PLUS) FloatTensor min(FloatTensor a, FloatTensor b);
          @Einsum(value = "ij,jk->ik", semiring = Semiring.LOG_SUM_EXP)
          FloatTensor logs(FloatTensor a, FloatTensor b);
          @Einsum("ij->") FloatTensor total(FloatTensor a);
          @Einsum("ij->j") FloatTensor columns(FloatTensor a);
          @Einsum("ij,jk,ki->") FloatTensor ring(FloatTensor a, FloatTensor b, FloatTensor c);
          @Einsum("ij,ij->i") FloatTensor dots(FloatTensor a, FloatTensor b);
          @Einsum("((...i,j),ij),...k->...")
          FloatTensor shared(FloatTensor a, FloatTensor b, FloatTensor c, FloatTensor d);
          """,
          "-Aeinsum4j.cuda=false");

  private final Compiled.Instance kernels = COMPILED.on(Device.cpu());

  @ParameterizedTest
  @CsvSource({
    "product, 300x301 301x302",
    "product, 5x200000 200000x7",
    "product, 1x3000 3000x900",
    "total, 1500x1501",
    "columns, 300000x5",
    "columns, 1500x1501",
    "dots, 3x500000 3x500000",
    "ring, 200x210 210x220 220x200"
  })
  void theBitsDoNotDependOnTheThreads(String method, String shapes) {
    Random random = new Random(1);
    Object[] operands =
        Arrays.stream(shapes.split(" "))
            .map(shape -> Arrays.stream(shape.split("x")).mapToInt(Integer::parseInt).toArray())
            .map(shape -> FloatTensor.random(random, shape))
            .toArray();
    float[] alone = floats(COMPILED.on(Device.cpu(1)).call(method, operands));
    for (int threads : new int[] {2, 3, 8, 64, 1}) {
      assertArrayEquals(alone, floats(COMPILED.on(Device.cpu(threads)).call(method, operands)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 70})
  void anAddendScaledByZeroIsNotRead(int n) {
    FloatTensor y = filled(NaN, n, n);
    kernels.call("update", ones(n, n), ones(n, n), y, 0f);
    assertArrayEquals(filled(n, n, n).toArray(), y.toArray());
    assertArrayEquals(
        ones(n, n).toArray(), floats(kernels.call("plus", ones(n, n), filled(NaN, n), 0f)));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 70})
  void noTermIsSkippedForBeingZero(int n) {
    assertArrayEquals(
        filled(NaN, n, n).toArray(),
        floats(kernels.call("product", filled(0, n, n), filled(NaN, n, n))));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 1100})
  void elementsOffADiagonalAreNotRead(int n) {
    FloatTensor a = filled(NaN, n, n);
    for (int i = 0; i < n; i++) {
      a.set(i, i, 1);
    }
    assertThat(kernels.call("trace", a)).isEqualTo((float) n);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 70})
  void pureMovesKeepEveryBit(int n) {
    for (int bits : new int[] {0x80000000, 0x7fc12345, 0xffc00001, 1}) {
      FloatTensor a = filled(Float.intBitsToFloat(bits), n, n);
      for (float moved : floats(kernels.call("turn", a))) {
        assertThat(Float.floatToRawIntBits(moved)).isEqualTo(bits);
      }
      float corner = floats(kernels.call("embed", a.select(0, 0)))[n * n - 1];
      assertThat(Float.floatToRawIntBits(corner)).isEqualTo(bits);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 5000})
  void integersWrapAsJavasDo(int n) {
    Random random = new Random(n);
    int[] a = random.ints(n).toArray();
    long[] b = random.longs(n).toArray();
    int narrow = 0;
    long wide = 0;
    for (int i = 0; i < n; i++) {
      narrow += a[i] * a[i];
      wide += b[i] * a[i];
    }
    assertThat(kernels.call("wrapping", a, a)).isEqualTo(narrow);
    assertThat(kernels.call("wide", b, a)).isEqualTo(wide);
    byte[] white = new byte[n];
    Arrays.fill(white, (byte) 255);
    assertThat(kernels.call("brightness", ByteTensor.wrap(white))).isEqualTo(255 * n);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void maxAndMinPropagateNaN(int n) {
    FloatTensor a = ones(n, n);
    a.set(1, n / 2, NaN);
    float[] expected = filled(2, n).toArray();
    expected[1] = NaN;
    assertArrayEquals(expected, floats(kernels.call("max", a, ones(n))));
    assertArrayEquals(expected, floats(kernels.call("min", a, ones(n))));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 70})
  void logSumExpNeitherOverflowsNorUnderflows(int n) {
    for (float value : new float[] {5000, -5000, Float.NEGATIVE_INFINITY}) {
      FloatTensor a = filled(value, n, n);
      float[] expected = filled((float) (2 * value + Math.log(n)), n, n).toArray();
      assertArrayEquals(expected, floats(kernels.call("logs", a, a)), 0.02f);
    }
  }

  @Test
  void anEmptySumIsTheSemiringsZero() {
    assertThat(floats(kernels.call("min", ones(1, 0), ones(0)))[0]).isPositiveInfinity();
    assertThat(floats(kernels.call("max", ones(1, 0), ones(0)))[0]).isNegativeInfinity();
  }

  @Test
  void anExtentThatAnEmptyArrayHidesComesFromElsewhere() {
    assertThat((double[]) kernels.call("hidden", new double[0][], new double[] {1, 2}))
        .isEqualTo(new double[2]);
    assertThat(kernels.call("nested", new double[2][0], new double[0][]))
        .isEqualTo(new double[2][0]);
    double[][] y = {{7, 7, 7}, {7, 7, 7}};
    kernels.call("nestedInto", new double[2][0], new double[0][], y);
    assertThat(y).isEqualTo(new double[2][3]);
  }

  @Test
  void aNewResultIsNeverAViewOfAnOperand() {
    FloatTensor a = ones(50, 50);
    ((FloatTensor) kernels.call("same", a)).set(0, 0, 5);
    assertThat(a.get(0, 0)).isEqualTo(1f);
  }

  @Test
  void aComplexScalarComesBackAsARecord() {
    ComplexFloatTensor a = ComplexFloatTensor.wrap(new float[] {1, 2, 3, 4});
    ComplexFloatTensor b = ComplexFloatTensor.wrap(new float[] {0, 1, 1, 0});
    assertThat(kernels.call("inner", a, b)).isEqualTo(new Complex(5, -3));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 70})
  void anOutMayOverlapItsOwnImaginaryPart(int n) {
    ComplexFloatTensor y = ComplexFloatTensor.wrap(Tensors.counting(2 * n * n).toArray(), n, n);
    float[] expected = y.imag().swapAxes(0, 1).toArray();
    kernels.call("realIntoItself", y.imag(), y);
    assertArrayEquals(expected, y.real().toArray());
    assertArrayEquals(new float[n * n], y.imag().toArray());
  }

  @Test
  void anIntermediateTakesNoRoomAlongAxesThatItsOperandsLack() {
    // With the batch, the outer product would be over the limit.
    FloatTensor batch = ones(1).broadcastTo(3000, 1);
    FloatTensor v = ones(1000);
    FloatTensor sums = (FloatTensor) kernels.call("shared", v, v, ones(1000, 1000), batch);
    assertArrayEquals(filled(1e6f, 3000).toArray(), sums.toArray());
  }
}
