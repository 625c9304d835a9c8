package org.einsum4j.internal.cuda.transfer;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/** Finds and makes runs: views of adjacent elements in row-major order, which the driver copies. */
final class Runs {
  private Runs() {}

  /** The number of elements, as a double since a broadcast view may have more than a long holds. */
  static double size(int[] shape) {
    double size = 1;
    for (int extent : shape) {
      size = extent == 0 ? 0 : Math.min(size * extent, Long.MAX_VALUE);
    }
    return size;
  }

  /** A run of a shape that is not empty and fits one array. */
  static View of(ElementType type, Object storage, int offset, int[] shape) {
    int[] strides = new int[shape.length];
    for (int axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
      strides[axis] = stride;
    }
    return new View(type, storage, offset, shape, strides);
  }

  static boolean isRun(View view) {
    long expected = 1;
    for (int axis = view.shape().length - 1; axis >= 0; expected *= view.shape()[axis--]) {
      if (view.shape()[axis] != 1 && view.strides()[axis] != expected) {
        return false;
      }
    }
    return true;
  }

  /**
   * A view with its axes reordered and reversed so that a row-major walk would go through {@code
   * guide}, which has the same shape, in the order of its storage.
   */
  static View inOrderOf(View guide, View view) {
    int[] axes = coarsestFirst(guide);
    int[] shape = new int[axes.length];
    int[] strides = new int[axes.length];
    int offset = view.offset();
    for (int n = 0; n < axes.length; n++) {
      shape[n] = view.shape()[axes[n]];
      strides[n] = view.strides()[axes[n]];
      if (guide.strides()[axes[n]] < 0) {
        offset += (shape[n] - 1) * strides[n];
        strides[n] = -strides[n];
      }
    }
    return new View(view.type(), view.storage(), offset, shape, strides);
  }

  /** Strides that keep a view's order of axes and its broadcasting, and close its gaps. */
  static int[] packedStrides(View view) {
    int[] axes = coarsestFirst(view);
    int[] strides = new int[axes.length];
    for (int n = axes.length - 1, stride = 1; n >= 0; n--) {
      if (view.strides()[axes[n]] != 0) {
        strides[axes[n]] = stride;
        stride *= view.shape()[axes[n]];
      }
    }
    return strides;
  }

  /** The view with each broadcast axis cut to one element. */
  static View withoutRepeats(View view) {
    int[] shape = new int[view.shape().length];
    Arrays.setAll(shape, axis -> view.strides()[axis] == 0 ? 1 : view.shape()[axis]);
    return new View(view.type(), view.storage(), view.offset(), shape, view.strides());
  }

  /** The run from the lowest element of a view that is not empty to its highest. */
  static View span(View view) {
    int lowest = view.offset();
    int length = 1;
    for (int axis = 0; axis < view.shape().length; axis++) {
      int reach = (view.shape()[axis] - 1) * view.strides()[axis];
      lowest += Math.min(reach, 0);
      length += Math.abs(reach);
    }
    return of(view.type(), view.storage(), lowest, new int[] {length});
  }

  private static int[] coarsestFirst(View view) {
    return IntStream.range(0, view.shape().length)
        .boxed()
        .sorted(Comparator.comparingLong(axis -> -Math.abs((long) view.strides()[axis])))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
