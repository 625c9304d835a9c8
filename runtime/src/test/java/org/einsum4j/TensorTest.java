package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.Refusals.misshapen;
import static org.einsum4j.Refusals.refused;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.internal.call.Access;
import org.junit.jupiter.api.Test;

class TensorTest {
  private static final int MAX = Integer.MAX_VALUE;

  private final IntTensor matrix = IntTensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

  private static int[] ints(int... values) {
    return values;
  }

  @Test
  void wrappingSharesTheElementsButNotTheShape() {
    float[] data = {1, 2, 3, 4};
    int[] shape = {2, 2};
    FloatTensor tensor = FloatTensor.wrap(data, shape);
    shape[0] = 9;
    tensor.shape()[1] = 9;
    tensor.strides()[0] = 9;
    tensor.set(1, 0, 7f);
    assertThat(data[2]).isEqualTo(7f);
    assertThat(tensor.shape()).isEqualTo(ints(2, 2));
    assertThat(tensor.strides()).isEqualTo(ints(2, 1));
    assertThat(FloatTensor.wrap(data).shape()).isEqualTo(ints(4));
  }

  @Test
  void wrappingChecksTheArray() {
    misshapen("has 6 elements, but the array holds 5", () -> IntTensor.wrap(new int[5], 2, 3));
    misshapen("4294967296 elements", () -> IntTensor.wrap(new int[0], 65536, 65536));
    misshapen("negative", () -> IntTensor.wrap(new int[6], -2, -3));
    misshapen("pairs", () -> ComplexFloatTensor.wrap(new float[3]));
    int[] six = new int[6];
    misshapen("differ in rank", () -> IntTensor.wrapStrided(six, 0, ints(2), ints(1, 1)));
    misshapen("outside", () -> IntTensor.wrapStrided(six, 1, ints(2, 3), ints(3, 1)));
    misshapen("outside", () -> IntTensor.wrapStrided(six, 1, ints(3), ints(-1)));
    misshapen("outside", () -> IntTensor.wrapStrided(six, 6, ints(), ints()));
    misshapen("outside", () -> IntTensor.wrapStrided(six, 0, ints(5), ints(1 << 30)));
    misshapen("outside", () -> IntTensor.wrapStrided(six, 0, ints(3), ints(Integer.MIN_VALUE)));
    assertThat(IntTensor.wrapStrided(six, 6, ints(0, 9), ints(MAX, MAX)).toArray()).isEmpty();
    assertThat(IntTensor.wrapStrided(six, 5, ints(1), ints(MAX)).flip(0).toArray()).hasLength(1);
  }

  @Test
  void nestedArraysAreCopied() {
    short[][][] values = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    ShortTensor tensor = ShortTensor.copyOf(values);
    values[0][0][0] = 0;
    assertThat(tensor.toArray()).isEqualTo(new short[] {1, 2, 3, 4, 5, 6, 7, 8});
    assertThat(LongTensor.copyOf(new long[2][0][5][5]).shape()).isEqualTo(ints(2, 0, 0, 0));
    assertThat(LongTensor.copyOf(new long[3][0]).shape()).isEqualTo(ints(3, 0));
    misshapen("values[1] has length 1, not 2", () -> IntTensor.copyOf(new int[][] {{1, 2}, {3}}));
    misshapen("values[0][0] is null", () -> IntTensor.copyOf(new int[2][2][]));
  }

  @Test
  void elementsAreReadAndWrittenAtEachRank() {
    DoubleTensor tensor = DoubleTensor.zeros(2, 2, 2, 2);
    tensor.set(0, 0, 0, 1, 1);
    tensor.select(0, 1).set(0, 1, 0, 2);
    tensor.reshape(4, 4).set(3, 0, 3);
    tensor.reshape(-1).set(15, 4);
    assertThat(tensor.toArray())
        .isEqualTo(new double[] {0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 3, 0, 0, 4});
    assertThat(ByteTensor.scalar((byte) -3).get()).isEqualTo((byte) -3);
    refused(IndexOutOfBoundsException.class, "index 3 is outside axis 1", () -> matrix.get(0, 3));
    refused(IndexOutOfBoundsException.class, "index -1", () -> matrix.set(1, -1, 0));
    misshapen("index of length 1", () -> matrix.get(0));
  }

  @Test
  void viewsRefuseWhatDoesNotFit() {
    misshapen("each axis", () -> matrix.permute(0, -2));
    misshapen("each axis", () -> matrix.permute(0));
    misshapen("no axis 2", () -> matrix.swapAxes(0, 2));
    misshapen("no axis -3", () -> matrix.moveAxis(0, -3));
    misshapen("no axis 0", () -> IntTensor.scalar(1).flip(0));
    misshapen("it has 6 elements", () -> matrix.reshape(4, -1));
    misshapen("only one", () -> matrix.reshape(-1, -1));
    misshapen("-1", () -> IntTensor.zeros(0).reshape(0, -1));
    misshapen("contiguous()", () -> matrix.permute(1, 0).reshape(6));
    misshapen("does not broadcast", () -> matrix.broadcastTo(3));
    misshapen("does not broadcast", () -> matrix.broadcastTo(4, 3));
    refused(IndexOutOfBoundsException.class, "[1, 4)", () -> matrix.slice(1, 1, 4));
    refused(IndexOutOfBoundsException.class, "[2, 1)", () -> matrix.slice(1, 2, 1));
    refused(IndexOutOfBoundsException.class, "index 2", () -> matrix.select(0, 2));
    refused(IllegalArgumentException.class, "flip", () -> matrix.slice(0, 0, 2, -1));
    assertThat(matrix.slice(0, 1, 2, MAX).toArray()).isEqualTo(ints(3, 4, 5));
  }

  @Test
  void copiesAreNewAndContiguousIsAViewWhereItCanBe() {
    matrix.copy().set(0, 0, -1);
    matrix.permute(1, 0).contiguous().set(0, 0, -1);
    matrix.toArray()[0] = -1;
    matrix.select(0, 1).contiguous().set(0, 30);
    matrix.to(Device.cpu(2)).set(0, 1, 10);
    assertThat(matrix.toArray()).isEqualTo(ints(0, 10, 2, 30, 4, 5));
    assertThat(matrix.permute(1, 0).copy().strides()).isEqualTo(ints(2, 1));
  }

  @Test
  void aCopyNeedsATargetOfItsShapeWithDistinctElements() {
    IntTensor row = IntTensor.zeros(3);
    misshapen("[2, 3] to shape [3]", () -> matrix.copyTo(row));
    misshapen("broadcast", () -> matrix.copyTo(row.broadcastTo(2, 3)));
    IntTensor windows = IntTensor.wrapStrided(new int[4], 0, ints(2, 3), ints(1, 1));
    misshapen("strides [1, 1]", () -> matrix.copyTo(windows));
    assertThat(Access.mayOverlapItself(windows)).isTrue();
    assertThat(Access.mayOverlapItself(row.broadcastTo(1, 3))).isFalse();
    assertThat(row.toArray()).isEqualTo(ints(0, 0, 0));
  }

  @Test
  void castsFollowJava() {
    assertThat(ByteTensor.wrap(new byte[] {-128, 127}).flip(0).toFloat().toArray())
        .isEqualTo(new float[] {127, -128});
    long odd = (1L << 53) + 1;
    assertThat(LongTensor.scalar(odd).toDouble().get()).isEqualTo(0x1p53);
    assertThat(DoubleTensor.scalar(1e300).toFloat().get()).isPositiveInfinity();
    refused(
        UnsupportedOperationException.class, "real()", () -> ComplexFloatTensor.zeros().toFloat());
  }

  @Test
  void complexPartsAreViews() {
    ComplexDoubleTensor tensor =
        ComplexDoubleTensor.copyOf(new double[][] {{1, 2, 3, 4}, {5, 6, 7, 8}}).flip(1);
    assertThat(tensor.shape()).isEqualTo(ints(2, 2));
    assertThat(tensor.real().toArray()).isEqualTo(new double[] {3, 1, 7, 5});
    tensor.real().copyTo(tensor.imag().permute(1, 0));
    tensor.set(1, 1, new Complex(0.5, -1));
    assertThat(tensor.get(0, 1)).isEqualTo(new Complex(1, 7));
    assertThat(tensor.toArray()).isEqualTo(new double[] {3, 3, 1, 7, 7, 1, 0.5, -1});
    assertThat(ComplexFloatTensor.wrapStrided(new float[] {1, 2, 3, 4}, 1, ints(), ints()).get())
        .isEqualTo(new Complex(3, 4));
  }

  @Test
  void randomElementsFollowTheGenerator() {
    assertThat(DoubleTensor.random(new Random(1), 2, 5).toArray())
        .isEqualTo(new Random(1).doubles(10).toArray());
    Random expected = new Random(2);
    assertThat(ComplexFloatTensor.random(new Random(2)).toArray())
        .isEqualTo(new float[] {expected.nextFloat(), expected.nextFloat()});
  }

  @Test
  void closingAHeapTensorDoesNothing() {
    IntTensor copy = matrix.copy();
    copy.close();
    assertThat(copy.get(1, 2)).isEqualTo(5);
    assertThat(copy.device()).isEqualTo(Device.cpu());
  }

  @Test
  void printingShowsTheShapeAndStaysShort() {
    assertThat(matrix.toString()).isEqualTo("IntTensor[2, 3]\n[[0, 1, 2],\n [3, 4, 5]]");
    assertThat(FloatTensor.zeros(2, 0).toString()).isEqualTo("FloatTensor[2, 0]\n[]");
    assertThat(ComplexFloatTensor.scalar(new Complex(0.1, -2)).toString())
        .isEqualTo("ComplexFloatTensor[] 0.1-2.0i");
    assertThat(IntTensor.scalar(7).broadcastTo(MAX).toString())
        .isEqualTo("IntTensor[2147483647] [7, 7, 7, ..., 7, 7, 7]");
    int[] twos = new int[62];
    Arrays.fill(twos, 2);
    assertThat(IntTensor.scalar(7).broadcastTo(twos).toString().length()).isLessThan(20_000);
  }

  @Test
  void limitsAreNamedAndNothingOverflows() {
    int[] ones = new int[65];
    Arrays.fill(ones, 1);
    misshapen("limit of 64", () -> IntTensor.zeros(ones));
    misshapen("limit of 64", () -> IntTensor.scalar(1).reshape(ones));
    misshapen("limit of 64", () -> IntTensor.scalar(1).broadcastTo(ones));
    assertThat(IntTensor.zeros(Arrays.copyOf(ones, 64)).moveAxis(0, -1).copy().rank())
        .isEqualTo(64);
    misshapen("limit of 2147483639", () -> ByteTensor.zeros(MAX - 7));
    misshapen("limit of 1073741819", () -> ComplexFloatTensor.zeros(1 << 30));
    misshapen("limit", () -> ByteTensor.zeros(1 << 16, 1 << 16, 1 << 16, 1 << 16));
    assertThat(ByteTensor.zeros(MAX, MAX, MAX, 0).copy().size()).isEqualTo(0);
    IntTensor vast = IntTensor.scalar(1).broadcastTo(MAX, MAX);
    assertThat(vast.size()).isEqualTo((long) MAX * MAX);
    misshapen("one Java array", vast::copy);
    misshapen("no single int", () -> vast.reshape(-1));
  }
}
