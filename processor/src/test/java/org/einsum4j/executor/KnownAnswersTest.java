package org.einsum4j.executor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToIntBits;
import static java.lang.Float.intBitsToFloat;
import static org.einsum4j.executor.Anchors.COMPILED;
import static org.einsum4j.executor.Anchors.pack;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The executor gives what each CUDA kernel in {@code anchors.cu} says, on nvcc's PTX for it. */
class KnownAnswersTest {
  private static final long[] INTEGERS =
      LongStream.concat(
              LongStream.of(0, 1, -1, 31, 32, 63, 1L << 31, ~(1L << 31), 1L << 63, ~(1L << 63)),
              new Random(1).longs(12))
          .toArray();
  private static final double[] REALS =
      DoubleStream.concat(
              DoubleStream.of(0, -0.0, 1, 2.5, -3.5, 1e-42, 3e9, -1e30, 1 / 0.0, Double.NaN),
              new Random(2).doubles(12, -9, 9))
          .toArray();
  private static final long[] FLOAT_BITS =
      Arrays.stream(REALS).mapToLong(x -> floatToIntBits((float) x)).toArray();
  private static final long[] DOUBLE_BITS =
      Arrays.stream(REALS).mapToLong(Double::doubleToLongBits).toArray();

  @Test
  void intArithmetic() {
    checkPairs("ints", 4, INTEGERS, INTEGERS, x -> (int) x, (a, b) -> integers(32, a, b));
  }

  @Test
  void longArithmetic() {
    checkPairs("longs", 8, INTEGERS, INTEGERS, x -> x, (a, b) -> integers(64, a, b));
  }

  /** In big integers, which share no trap with the executor's longs. */
  private static long[] integers(int bits, long first, long second) {
    BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
    BigInteger a = BigInteger.valueOf(first).mod(modulus);
    BigInteger b = BigInteger.valueOf(second).mod(modulus);
    BigInteger sa = a.testBit(bits - 1) ? a.subtract(modulus) : a;
    BigInteger sb = b.testBit(bits - 1) ? b.subtract(modulus) : b;
    int count = b.intValue() & (bits - 1);
    BigInteger[] results = {
      a.add(b),
      a.subtract(b),
      a.negate(),
      a.multiply(b),
      a.multiply(a).add(b),
      sa.multiply(sb).shiftRight(bits),
      a.multiply(b).shiftRight(bits),
      sa.setBit(0).divide(sb.setBit(1)),
      sa.setBit(0).remainder(sb.setBit(2)),
      a.divide(b.setBit(1)),
      a.remainder(b.setBit(2)),
      sa.min(sb),
      sa.max(sb),
      a.min(b),
      a.max(b),
      a.and(b),
      a.xor(b),
      a.not(),
      a.shiftLeft(count),
      a.shiftRight(count),
      sa.shiftRight(count),
      truth(sa.compareTo(sb) < 0),
      truth(sa.compareTo(sb) > 0),
      truth(a.compareTo(b) > 0),
      truth(a.equals(b)),
      a.compareTo(b) <= 0 && sa.signum() > 0 ? a : b
    };
    return Arrays.stream(results).mapToLong(BigInteger::longValue).toArray();
  }

  private static BigInteger truth(boolean holds) {
    return holds ? BigInteger.ONE : BigInteger.ZERO;
  }

  @Test
  void floatArithmetic() {
    checkPairs(
        "floats",
        4,
        FLOAT_BITS,
        FLOAT_BITS,
        bits -> floatToIntBits(intBitsToFloat((int) bits)),
        (first, second) -> {
          float a = intBitsToFloat(first.intValue());
          float b = intBitsToFloat(second.intValue());
          return reals(a, b, a + b, a - b, a * b, a / b, Math.fma(a, b, a))
              .mapToLong(x -> floatToIntBits((float) x))
              .toArray();
        });
  }

  @Test
  void doubleArithmetic() {
    checkPairs(
        "doubles",
        8,
        DOUBLE_BITS,
        DOUBLE_BITS,
        bits -> doubleToLongBits(longBitsToDouble(bits)),
        (first, second) -> {
          double a = longBitsToDouble(first);
          double b = longBitsToDouble(second);
          return reals(a, b, a + b, a - b, a * b, a / b, Math.fma(a, b, a))
              .mapToLong(Double::doubleToLongBits)
              .toArray();
        });
  }

  /** The results that depend on the precision, followed by those that do not. */
  private static DoubleStream reals(double a, double b, double... rounded) {
    double x = Double.isNaN(a) ? b : a;
    double y = Double.isNaN(b) ? a : b;
    return DoubleStream.concat(
        Arrays.stream(rounded),
        DoubleStream.of(
            -a,
            Math.abs(a),
            Math.min(x, y),
            Math.max(x, y),
            Math.rint(a),
            a < b ? 1 : 0,
            a == b ? 1 : 0,
            a != b ? 1 : 0,
            a > b ? 0 : 1,
            x));
  }

  @Test
  void casts() {
    checkPairs(
        "casts",
        8,
        INTEGERS,
        DOUBLE_BITS,
        x -> x,
        (a, bits) -> {
          double b = longBitsToDouble(bits);
          // CUDA's documentation of these functions gives their results for NaN.
          boolean nan = Double.isNaN(b);
          return new long[] {
            (long) a.intValue() * bits.intValue(),
            (a & 0xffffffffL) * (bits & 0xffffffffL),
            a.byteValue(),
            a.shortValue(),
            floatToIntBits((float) a.intValue()),
            floatToIntBits(a.floatValue()),
            doubleToLongBits(a.intValue()),
            doubleToLongBits(a.doubleValue()),
            nan ? 1 : 0,
            doubleToLongBits(nan ? 0 : (float) b),
            nan ? Integer.MIN_VALUE : (int) b,
            nan ? Long.MIN_VALUE : (long) b,
            (int) (float) b,
            nan ? Long.MIN_VALUE : (long) (float) b,
            Long.rotateLeft(bits, 32)
          };
        });
  }

  /** Runs a kernel on every pair of values, on a grid that overshoots them. */
  private static void checkPairs(
      String kernel,
      int bytes,
      long[] firsts,
      long[] seconds,
      LongUnaryOperator canonical,
      BiFunction<Long, Long, long[]> expected) {
    int n = firsts.length * seconds.length;
    long[] a = IntStream.range(0, n).mapToLong(i -> firsts[i / seconds.length]).toArray();
    long[] b = IntStream.range(0, n).mapToLong(i -> seconds[i % seconds.length]).toArray();
    int rows = expected.apply(a[0], b[0]).length;
    ByteBuffer out =
        COMPILED.run(kernel, n / 50 + 1, 50, pack(bytes, a), pack(bytes, b), n, rows * n * bytes);
    for (int i = 0; i < n; i++) {
      long[] actual = new long[rows];
      for (int row = 0, at = i * bytes; row < rows; row++, at += n * bytes) {
        actual[row] = canonical.applyAsLong(bytes == 4 ? out.getInt(at) : out.getLong(at));
      }
      assertWithMessage("%s of %s and %s", kernel, a[i], b[i])
          .that(actual)
          .isEqualTo(Arrays.stream(expected.apply(a[i], b[i])).map(canonical).toArray());
    }
  }

  @Test
  void exponentialAndLogarithm() {
    ByteBuffer three = pack(4, floatToIntBits(3));
    ByteBuffer out = COMPILED.run("logarithms", 1, 1, three, three, 1, 8);
    assertThat(out.getFloat()).isWithin(1e-5f).of(20.085537f);
    assertThat(out.getFloat()).isWithin(1e-6f).of(1.0986123f);
  }

  @Test
  void narrowLoadsAndStores() {
    ByteBuffer data = pack(4, 0x8001_7ff0L, 0x1234_5678);
    assertThat(ints(COMPILED.run("widen", 1, 2, data, data, 0, 32)))
        .isEqualTo(new int[] {-16, 0xf0, 0x7ff0, 0x7ff0, 0x7f, 0x7f, -0x7fff, 0x8001});
    assertThat(COMPILED.run("narrow", 1, 2, data, data, 0, 6).array())
        .isEqualTo(new byte[] {-16, 0x78, -16, 0x7f, 0x78, 0x56});
  }

  @Test
  void shufflesAndIndexedParameters() {
    ByteBuffer threads = pack(4, LongStream.range(0, 64).toArray());
    ByteBuffer sevens = pack(4, LongStream.range(0, 64).map(i -> 7 * i).toArray());
    int[] out = ints(COMPILED.run("shuffles", 1, 64, threads, sevens, 64, 8 * 64 * 4));
    for (int i = 0; i < 64; i++) {
      int thread = i;
      assertThat(IntStream.range(0, 8).map(row -> out[row * 64 + thread]).toArray())
          .isEqualTo(
              new int[] {
                i % 32 < 29 ? i + 3 : i,
                i % 32 > 2 ? i - 3 : i,
                i ^ 5,
                i / 32 * 32 + 7 * i % 32,
                i % 8 < 5 ? i + 3 : i,
                i % 8 > 2 ? i - 3 : i,
                i / 8 * 8 + 2,
                Anchors.TABLE[7 * i % 4]
              });
    }
  }

  @Test
  void lanesMeetAgainAfterLoopsOfDifferentLengths() {
    ByteBuffer starts = pack(4, LongStream.rangeClosed(1, 32).toArray());
    int[] steps = ints(COMPILED.run("collatz", 1, 32, starts, starts, 32, 32 * 4));
    assertThat(Arrays.copyOf(steps, 10)).isEqualTo(new int[] {1, 0, 2, 7, 8, 5, 3, 16, 6, 19});
    assertThat(steps[27]).isEqualTo(111);
  }

  @Test
  void sumsThroughShufflesAndSharedMemory() {
    ByteBuffer values =
        pack(8, LongStream.range(0, 1000).map(i -> doubleToLongBits((double) i)).toArray());
    ByteBuffer sums = COMPILED.run("blockSums", 3, 96, values, values, 1000, 3 * 8);
    for (int block = 0; block < 3; block++) {
      int mine = block;
      assertThat(sums.getDouble())
          .isEqualTo((double) IntStream.range(0, 1000).filter(i -> i / 96 % 3 == mine).sum());
    }
  }

  @Test
  void tiledProduct() {
    int n = 64;
    int[] a = new Random(3).ints((long) n * n, -9, 10).toArray();
    int[] b = new Random(4).ints((long) n * n, -9, 10).toArray();
    ByteBuffer out = COMPILED.run("product", 4, 256, floats(a), floats(b), n, n * n * 4);
    for (int at = 0; at < n * n; at++) {
      int sum = 0;
      for (int k = 0; k < n; k++) {
        sum += a[at / n * n + k] * b[k * n + at % n];
      }
      assertThat(out.getFloat()).isWithin(0).of(sum);
    }
  }

  private static ByteBuffer floats(int[] values) {
    return pack(4, Arrays.stream(values).mapToLong(x -> floatToIntBits((float) x)).toArray());
  }

  private static int[] ints(ByteBuffer buffer) {
    return IntStream.generate(buffer::getInt).limit(buffer.remaining() / 4).toArray();
  }
}
