package org.einsum4j.internal.views;

import java.util.Arrays;
import org.einsum4j.ShapeException;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.notation.Notation;

/** Checks and arithmetic on shapes. Nothing here overflows. */
public final class Shapes {
  public static final int MAX_RANK = Notation.MAX_RANK;

  private Shapes() {}

  /** The number of elements, after checking the rank and each extent. */
  public static long size(int[] shape) {
    if (shape.length > MAX_RANK) {
      throw new ShapeException("rank " + shape.length + " is over the limit of " + MAX_RANK);
    }
    long size = 1;
    for (int extent : shape) {
      if (extent < 0) {
        throw new ShapeException("shape " + Arrays.toString(shape) + " has a negative extent");
      }
      // A later extent of 0 still makes an overflowed product 0.
      size = Math.multiplyHigh(size, extent) != 0 || size * extent < 0 ? -1 : size * extent;
    }
    if (size < 0) {
      throw overLimit(shape, Long.MAX_VALUE, "a long counts");
    }
    return size;
  }

  /** The number of elements, which must fit one Java array. */
  public static int storedSize(ElementType type, int[] shape) {
    long size = size(shape);
    if (size > type.maxElements()) {
      throw overLimit(shape, type.maxElements(), "one Java array holds");
    }
    return (int) size;
  }

  private static ShapeException overLimit(int[] shape, long limit, String reason) {
    return new ShapeException(
        String.format(
            "shape %s is over the limit of %s elements that %s",
            Arrays.toString(shape), limit, reason));
  }

  public static boolean isEmpty(int[] shape) {
    for (int extent : shape) {
      if (extent == 0) {
        return true;
      }
    }
    return false;
  }

  /** Row-major strides. Those of an empty shape address nothing, and may be capped. */
  public static int[] denseStrides(int[] shape) {
    int[] strides = new int[shape.length];
    long stride = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] = (int) stride;
      stride = Math.min(stride * Math.max(shape[axis], 1), Integer.MAX_VALUE);
    }
    return strides;
  }

  /** The axis counted from the start, where a negative one counts from the end. */
  static int axis(int[] shape, int axis) {
    if (axis < -shape.length || axis >= shape.length) {
      throw new ShapeException("shape " + Arrays.toString(shape) + " has no axis " + axis);
    }
    return axis < 0 ? axis + shape.length : axis;
  }

  static void checkIndex(int[] shape, int axis, int index) {
    if (index < 0 || index >= shape[axis]) {
      throw outside("index " + index, shape, axis);
    }
  }

  static IndexOutOfBoundsException outside(String what, int[] shape, int axis) {
    return new IndexOutOfBoundsException(
        what + " is outside axis " + axis + " of shape " + Arrays.toString(shape));
  }
}
