package org.einsum4j.kernels;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.DoubleTensor;
import org.einsum4j.FloatTensor;

/** Operands for tests. */
final class Tensors {
  private Tensors() {}

  static FloatTensor filled(float value, int... shape) {
    float[] data = new float[size(shape)];
    Arrays.fill(data, value);
    return FloatTensor.wrap(data, shape);
  }

  static FloatTensor ones(int... shape) {
    return filled(1, shape);
  }

  /** 0, 1, 2, and so on. */
  static FloatTensor counting(int... shape) {
    float[] data = new float[size(shape)];
    for (int n = 0; n < data.length; n++) {
      data[n] = n;
    }
    return FloatTensor.wrap(data, shape);
  }

  /** Whole numbers from -3 to 3, whose sums are exact in any order. */
  static FloatTensor whole(Random random, int... shape) {
    return DoubleTensor.wrap(random.ints(size(shape), -3, 4).asDoubleStream().toArray(), shape)
        .toFloat();
  }

  /** The product of two matrices, by the definition. */
  static float[] product(FloatTensor a, FloatTensor b) {
    int inner = a.shape()[1];
    int columns = b.shape()[1];
    float[] left = a.toArray();
    float[] right = b.toArray();
    float[] product = new float[a.shape()[0] * columns];
    for (int n = 0; n < product.length; n++) {
      for (int j = 0; j < inner; j++) {
        product[n] += left[n / columns * inner + j] * right[j * columns + n % columns];
      }
    }
    return product;
  }

  static float[] floats(Object tensor) {
    return ((FloatTensor) tensor).toArray();
  }

  private static int size(int[] shape) {
    return Arrays.stream(shape).reduce(1, Math::multiplyExact);
  }
}
