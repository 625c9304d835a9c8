package org.einsum4j.processor.ptx;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.ByteTensor;
import org.einsum4j.Device;
import org.einsum4j.FloatTensor;
import org.einsum4j.IntTensor;
import org.einsum4j.ShortTensor;
import org.einsum4j.harness.Compiled;
import org.einsum4j.internal.cuda.SimulatedGpus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Inputs that GPU kernels tend to get wrong. */
class GpuHardCasesTest {
  private static Compiled compiled;

  private final SimulatedGpus gpus = SimulatedGpus.install(1);
  private final Device gpu = Device.cuda(0);
  private final Compiled.Instance kernels = compiled.on(gpu);

  @BeforeAll
  static void compile() {
    compiled =
        Compiled.of(
            """
            @Einsum("ij,jk->ik") void multiply(FloatTensor a, FloatTensor b, @Out FloatTensor c);
            @Einsum("bij,bjk->bik") FloatTensor batched(FloatTensor a, FloatTensor b);
            @Einsum("abcd->adbc") FloatTensor planes(FloatTensor a);
            @Einsum("ij->ji") FloatTensor transpose(FloatTensor a);
            @Einsum("ij->j") FloatTensor columnSums(FloatTensor a);
            @Einsum("cl,cpx->lpx") FloatTensor mixed(FloatTensor a, ShortTensor b);
            @Einsum("ij,ij->j") IntTensor narrow(ByteTensor a, ByteTensor b);
            @Einsum("abc,abc->abc") void times(FloatTensor a, FloatTensor b, @Out FloatTensor c);
            """);
  }

  @AfterEach
  void uninstall() {
    gpus.close();
  }

  private float[] call(String method, Object... arguments) {
    return ((FloatTensor) kernels.call(method, arguments)).toArray();
  }

  private static FloatTensor ones(int... shape) {
    return FloatTensor.scalar(1).broadcastTo(shape);
  }

  private static FloatTensor counting(int... shape) {
    float[] data = new float[Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
    for (int n = 0; n < data.length; n++) {
      data[n] = n;
    }
    return FloatTensor.wrap(data, shape);
  }

  /** Truth takes seconds over millions of floats. */
  private static void assertSame(float[] actual, float[] expected) {
    assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
  }

  @Test
  void theOutputsGapsAreKept() {
    FloatTensor all = counting(2, 4).to(gpu);
    kernels.call("multiply", ones(2, 2), ones(2, 2), all.slice(1, 0, 4, 2));
    assertThat(all.toArray()).isEqualTo(new float[] {2, 1, 2, 3, 2, 5, 2, 7});
  }

  @Test
  void anEmptySumIsZero() {
    FloatTensor out = counting(2, 3).to(gpu);
    kernels.call("multiply", FloatTensor.zeros(2, 0), FloatTensor.zeros(0, 3), out);
    assertThat(out.toArray()).isEqualTo(new float[6]);
  }

  @Test
  void moreBatchesThanAGridsYHolds() {
    FloatTensor a = counting(131_072, 1, 1);
    assertSame(call("batched", a, ones(131_072, 1, 1).copy()), a.toArray());
  }

  @Test
  void morePixelsThanAGridsYHoldsTilesFor() {
    FloatTensor image = counting(1, 1449, 1449, 3);
    float[] expected = new float[(int) image.size()];
    for (int n = 0; n < expected.length; n++) {
      expected[n % 3 * 1449 * 1449 + n / 3] = n;
    }
    assertSame(call("planes", image), expected);
    assertThat(gpus.launches()).containsExactly("transposition_float_to_float_sum_product");
  }

  @Test
  void twentyMillionOnesAddUp() {
    assertThat(call("columnSums", ones(20_000_000, 2))).isEqualTo(new float[] {2e7f, 2e7f});
  }

  @Test
  void mixedTypesAcrossTheEdgesOfBlocks() {
    int length = 3 * 2731;
    short[] b = new short[2 * length];
    float[] expected = new float[3 * length];
    for (int n = 0; n < b.length; n++) {
      b[n] = (short) (n - length);
      for (int l = 0; l < 3; l++) {
        expected[l * length + n % length] += (float) (n / length * 3 + l) * b[n];
      }
    }
    assertSame(call("mixed", counting(2, 3), ShortTensor.wrap(b, 2, 3, 2731)), expected);
  }

  @Test
  void narrowIntegersDoNotWrap() {
    ByteTensor ones = ByteTensor.scalar((byte) 1).broadcastTo(1000, 1).copy();
    assertThat(((IntTensor) kernels.call("narrow", ones, ones)).toArray())
        .isEqualTo(new int[] {1000});
  }

  @Test
  void inPlaceOnAPermutedView() {
    FloatTensor all = counting(7, 11, 17).to(gpu);
    FloatTensor view = all.permute(2, 0, 1);
    kernels.call("times", view, view, view);
    float[] squares = new float[(int) all.size()];
    for (int n = 0; n < squares.length; n++) {
      squares[n] = (float) n * n;
    }
    assertSame(all.toArray(), squares);
  }

  @Test
  void aMoveKeepsEveryBit() {
    int[] bits = new Random(1).ints(40 * 40).map(n -> n | 0x7fc00000).toArray();
    float[] nans = new float[bits.length];
    for (int n = 0; n < nans.length; n++) {
      nans[n] = Float.intBitsToFloat(bits[n]);
    }
    float[] moved = call("transpose", FloatTensor.wrap(nans, 40, 40));
    for (int n = 0; n < moved.length; n++) {
      assertThat(Float.floatToRawIntBits(moved[n])).isEqualTo(bits[n % 40 * 40 + n / 40]);
    }
  }
}
