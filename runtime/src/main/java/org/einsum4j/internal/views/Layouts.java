package org.einsum4j.internal.views;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.einsum4j.ShapeException;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/** Lays views over arrays, and tells where a view's elements lie. */
public final class Layouts {
  private Layouts() {}

  /** A row-major view of new zeros on the heap. It keeps {@code shape}. */
  public static View zeros(ElementType type, int[] shape) {
    return dense(type, type.newArray(Shapes.storedSize(type, shape)), shape);
  }

  /** A row-major view from the start of the storage, unchecked. It keeps {@code shape}. */
  public static View dense(ElementType type, Object storage, int[] shape) {
    return new View(type, storage, 0, shape, Shapes.denseStrides(shape));
  }

  /** A row-major view of the whole of a primitive array. It keeps {@code shape}. */
  public static View wrap(ElementType type, Object array, int[] shape) {
    long size = Shapes.size(shape);
    int held = elementsIn(type, array);
    if (size != held) {
      throw new ShapeException(
          String.format(
              "shape %s has %s elements, but the array holds %s",
              Arrays.toString(shape), size, held));
    }
    return dense(type, array, shape);
  }

  /** Any view that stays inside a primitive array. It keeps {@code shape} and {@code strides}. */
  public static View wrap(ElementType type, Object array, int offset, int[] shape, int[] strides) {
    if (strides.length != shape.length) {
      throw new ShapeException(describe(shape, strides) + " differ in rank");
    }
    View view = new View(type, array, offset, shape, strides);
    int held = Array.getLength(array) / type.parts();
    boolean inside =
        Shapes.size(shape) == 0
            ? offset >= 0 && offset <= held
            : end(view, -1) >= 0 && end(view, 1) < held;
    if (!inside) {
      throw new ShapeException(
          String.format(
              "%s from offset %s reach outside an array of %s elements",
              describe(shape, strides), offset, held));
    }
    return view;
  }

  /** How many elements a primitive array holds. */
  public static int elementsIn(ElementType type, Object array) {
    int length = Array.getLength(array);
    if (length % type.parts() != 0) {
      throw new ShapeException(
          "complex numbers are pairs of re and im, but the array's length is " + length);
    }
    return length / type.parts();
  }

  /** Where the element at an index lies in the storage. */
  public static int position(View view, int[] index) {
    int[] shape = view.shape();
    if (index.length != shape.length) {
      throw new ShapeException(
          "shape " + Arrays.toString(shape) + " takes no index of length " + index.length);
    }
    int position = view.offset();
    for (int axis = 0; axis < shape.length; axis++) {
      Shapes.checkIndex(shape, axis, index[axis]);
      position += index[axis] * view.strides()[axis];
    }
    return position;
  }

  /** Whether the elements follow each other in row-major order. */
  public static boolean isDense(View view) {
    int[] shape = view.shape();
    long expected = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      if (shape[axis] != 1 && view.strides()[axis] != expected) {
        return Shapes.isEmpty(shape);
      }
      expected *= shape[axis];
    }
    return true;
  }

  /**
   * Whether two indices may name one element. It is false only where each axis steps past all that
   * the finer axes reach, which holds for every view of a dense tensor but a broadcast.
   */
  public static boolean mayOverlapItself(View view) {
    int[] shape = view.shape();
    int[] strides = view.strides();
    for (int axis = 0; axis < shape.length; axis++) {
      long step = Math.abs((long) strides[axis]);
      long finer = 0;
      for (int other = 0; other < shape.length; other++) {
        long otherStep = Math.abs((long) strides[other]);
        if (other != axis && otherStep <= step) {
          finer += otherStep * (shape[other] - 1);
        }
      }
      if (shape[axis] > 1 && step <= finer) {
        return !Shapes.isEmpty(shape);
      }
    }
    return false;
  }

  /** Whether two non-empty views of one element type may share an element. */
  public static boolean mayOverlap(View one, View other) {
    return one.storage() == other.storage()
        && end(one, -1) <= end(other, 1)
        && end(other, -1) <= end(one, 1);
  }

  /** The lowest (direction -1) or highest (1) position in a non-empty view, capped far outside. */
  private static long end(View view, int direction) {
    long reach = 0;
    for (int axis = 0; axis < view.shape().length; axis++) {
      long steps = (long) direction * view.strides()[axis] * (view.shape()[axis] - 1);
      reach = Math.min(reach + Math.max(steps, 0), 1L << 40);
    }
    return view.offset() + direction * reach;
  }

  static String describe(int[] shape, int[] strides) {
    return "shape " + Arrays.toString(shape) + " and strides " + Arrays.toString(strides);
  }
}
