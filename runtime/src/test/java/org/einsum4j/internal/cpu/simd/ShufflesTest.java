package org.einsum4j.internal.cpu.simd;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.internal.memory.ElementType.BYTE;
import static org.einsum4j.internal.memory.ElementType.FLOAT;
import static org.einsum4j.internal.memory.ElementType.INT;
import static org.einsum4j.internal.memory.ElementType.SHORT;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.einsum4j.Programs;
import org.einsum4j.internal.cpu.kernel.ByteMoves;
import org.einsum4j.internal.cpu.kernel.Moves;
import org.einsum4j.internal.cpu.kernel.ShortMoves;
import org.einsum4j.internal.cpu.kernel.Shuffles;
import org.einsum4j.internal.memory.ElementType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other tests end before the shuffles are practised, so these give them the work at once. */
public class ShufflesTest {
  private static final List<ElementType> TYPES = List.of(FLOAT, BYTE, SHORT, INT);
  private static final int[] LENGTHS = {2, 3, 4, 16, 17, 40, 64, 79, 144, 160, 530};

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void keepEveryBitAndBoxNoVectors(int vectorBytes) throws Exception {
    String options = "--add-modules=jdk.incubator.vector -XX:MaxVectorSize=" + vectorBytes;
    String printed = Programs.java(options, ShufflesTest.class);
    assumeFalse(printed.contains("too narrow"), "this processor's vectors are not shuffled");
    assertThat(printed).contains("wrong: 0, boxing: []");
  }

  public static void main(String[] arguments) {
    if (SimdKernels.VECTOR_BYTES < 32) {
      System.out.println("too narrow");
      return;
    }
    Random random = new Random(1);
    int wrong = 0;
    for (ElementType type : TYPES) {
      for (int width : LENGTHS) {
        for (int height : LENGTHS) {
          int gap = Math.min(width, height) <= 4 ? 0 : random.nextInt(3);
          wrong += width * height > 40_000 ? 0 : countWrong(type, width, height, gap, random);
        }
      }
    }
    List<ElementType> boxing = TYPES.stream().filter(type -> !stopsAllocating(type)).toList();
    System.out.println("wrong: " + wrong + ", boxing: " + boxing);
  }

  private static Moves moves(ElementType type) {
    Shuffles shuffles = SimdKernels.shuffles(type);
    return switch (type) {
      case BYTE -> new ByteMoves(1, shuffles);
      case SHORT -> new ShortMoves(1, shuffles);
      case INT -> IntSimdMoves.create(shuffles);
      default -> FloatSimdMoves.create(shuffles);
    };
  }

  /** The matrices end where their arrays do, and the gaps after their rows must not change. */
  private static int countWrong(ElementType type, int width, int height, int gap, Random random) {
    int fromStep = width + gap;
    int toStep = height + gap;
    Object from = anyBits(type, 3 + height * fromStep - gap, random);
    Object to = anyBits(type, 5 + width * toStep - gap, random);
    int[] expected = bits(to);
    int[] source = bits(from);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        expected[5 + x * toStep + y] = source[3 + y * fromStep + x];
      }
    }
    moves(type).copyPlane(from, 3, 1, fromStep, to, 5, toStep, 1, width, height);
    return Arrays.equals(bits(to), expected) ? 0 : 1;
  }

  private static Object anyBits(ElementType type, int length, Random random) {
    Object array = type.newArray(length);
    for (int n = 0; n < length; n++) {
      int bits = random.nextInt();
      switch (type) {
        case BYTE -> Array.setByte(array, n, (byte) bits);
        case SHORT -> Array.setShort(array, n, (short) bits);
        case INT -> Array.setInt(array, n, bits);
        default -> Array.setFloat(array, n, Float.intBitsToFloat(bits));
      }
    }
    return array;
  }

  private static int[] bits(Object array) {
    int[] bits = new int[Array.getLength(array)];
    for (int n = 0; n < bits.length; n++) {
      bits[n] =
          array instanceof float[] floats
              ? Float.floatToRawIntBits(floats[n])
              : Array.getInt(array, n);
    }
    return bits;
  }

  private static boolean stopsAllocating(ElementType type) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Moves moves = moves(type);
    Object from = type.newArray(Shuffles.STAGE);
    Object to = type.newArray(Shuffles.STAGE);
    int[] heights = {2, 3, 4, Shuffles.STRIP};
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (System.nanoTime() - deadline < 0) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int height : heights) {
        moves.copyPlane(from, 0, 1, 64, to, 0, height, 1, 64, height);
      }
      if (threads.getCurrentThreadAllocatedBytes() == before) {
        return true;
      }
    }
    return false;
  }
}
