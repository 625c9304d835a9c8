package org.einsum4j.internal.views;

import java.util.Arrays;
import org.einsum4j.ShapeException;
import org.einsum4j.internal.memory.View;

/** Derives one view from another, as the methods of {@code Tensor} with the same names say. */
public final class Views {
  private Views() {}

  public static View permute(View view, int[] axes) {
    int rank = view.shape().length;
    if (axes.length != rank) {
      throw notAPermutation(view, axes);
    }
    int[] shape = new int[rank];
    int[] strides = new int[rank];
    long taken = 0;
    for (int to = 0; to < rank; to++) {
      int from = Shapes.axis(view.shape(), axes[to]);
      if ((taken & (1L << from)) != 0) {
        throw notAPermutation(view, axes);
      }
      taken |= 1L << from;
      shape[to] = view.shape()[from];
      strides[to] = view.strides()[from];
    }
    return derived(view, 0, shape, strides);
  }

  private static ShapeException notAPermutation(View view, int[] axes) {
    return new ShapeException(
        String.format(
            "%s must name each axis of shape %s once",
            Arrays.toString(axes), Arrays.toString(view.shape())));
  }

  public static View swapAxes(View view, int first, int second) {
    int[] axes = axesOf(view);
    axes[Shapes.axis(view.shape(), first)] = second;
    axes[Shapes.axis(view.shape(), second)] = first;
    return permute(view, axes);
  }

  public static View moveAxis(View view, int from, int to) {
    int[] others = without(axesOf(view), Shapes.axis(view.shape(), from));
    int place = Shapes.axis(view.shape(), to);
    int[] axes = Arrays.copyOf(others, others.length + 1);
    axes[place] = from;
    System.arraycopy(others, place, axes, place + 1, others.length - place);
    return permute(view, axes);
  }

  public static View slice(View view, int axis, int start, int stop, int step) {
    int along = Shapes.axis(view.shape(), axis);
    if (step < 1) {
      throw new IllegalArgumentException(
          "a slice's step must be positive, not " + step + "; flip(axis) reverses an axis");
    }
    if (start < 0 || start > stop || stop > view.shape()[along]) {
      throw Shapes.outside("the range [" + start + ", " + stop + ")", view.shape(), along);
    }
    int[] shape = view.shape().clone();
    int[] strides = view.strides().clone();
    shape[along] = start == stop ? 0 : (stop - start - 1) / step + 1;
    strides[along] *= shape[along] > 1 ? step : 1;
    return derived(view, start * view.strides()[along], shape, strides);
  }

  public static View select(View view, int axis, int index) {
    int along = Shapes.axis(view.shape(), axis);
    Shapes.checkIndex(view.shape(), along, index);
    int shift = index * view.strides()[along];
    return derived(view, shift, without(view.shape(), along), without(view.strides(), along));
  }

  public static View flip(View view, int axis) {
    int along = Shapes.axis(view.shape(), axis);
    int[] strides = view.strides().clone();
    strides[along] = -strides[along];
    return derived(view, (view.shape()[along] - 1) * view.strides()[along], view.shape(), strides);
  }

  public static View broadcastTo(View view, int[] target) {
    int[] shape = target.clone();
    Shapes.size(shape);
    int[] strides = new int[shape.length];
    int added = shape.length - view.shape().length;
    for (int axis = 0; axis < view.shape().length; axis++) {
      int extent = view.shape()[axis];
      if (added < 0 || (extent != 1 && extent != shape[added + axis])) {
        throw new ShapeException(
            String.format(
                "shape %s does not broadcast to %s",
                Arrays.toString(view.shape()), Arrays.toString(shape)));
      }
      strides[added + axis] = extent == shape[added + axis] ? view.strides()[axis] : 0;
    }
    return derived(view, 0, shape, strides);
  }

  public static View reshape(View view, int[] target) {
    int[] shape = resolved(view.shape(), target);
    int[] strides = Shapes.denseStrides(shape);
    if (Shapes.isEmpty(shape)) {
      return derived(view, 0, shape, strides);
    }
    // From the last axes on, each new axis is cut from a run of evenly spaced elements, which
    // takes in old axes for as long as they continue it.
    long left = 1;
    long stride = 1;
    int old = view.shape().length;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      while (left % shape[axis] != 0) {
        old--;
        if (left == 1) {
          stride = view.strides()[old];
        } else if (view.shape()[old] != 1 && view.strides()[old] != stride * left) {
          throw new ShapeException(
              String.format(
                  "%s allow no view of shape %s; call contiguous() first",
                  Layouts.describe(view.shape(), view.strides()), Arrays.toString(shape)));
        }
        left *= view.shape()[old];
      }
      strides[axis] = (int) stride;
      stride *= shape[axis];
      left /= shape[axis];
    }
    return derived(view, 0, shape, strides);
  }

  /** A copy of the target with its -1 worked out, checked to have as many elements as before. */
  private static int[] resolved(int[] before, int[] target) {
    int[] shape = target.clone();
    long size = Shapes.size(before);
    int unknown = -1;
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] == -1) {
        if (unknown >= 0) {
          throw cannotReshape(before, target, "only one extent may be -1");
        }
        unknown = axis;
        shape[axis] = 1;
      }
    }
    if (unknown >= 0) {
      long known = Shapes.size(shape);
      if (known == 0 || size / known > Integer.MAX_VALUE) {
        throw cannotReshape(before, target, "no single int stands for -1");
      }
      shape[unknown] = (int) (size / known);
    }
    if (Shapes.size(shape) != size) {
      throw cannotReshape(before, target, "it has " + size + " elements");
    }
    return shape;
  }

  private static ShapeException cannotReshape(int[] before, int[] target, String reason) {
    return new ShapeException(
        String.format(
            "shape %s cannot become %s: %s",
            Arrays.toString(before), Arrays.toString(target), reason));
  }

  /** The real (part 0) or imaginary (part 1) parts of a complex view. */
  public static View part(View view, int part) {
    int[] strides = view.strides().clone();
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] *= 2;
    }
    return new View(
        view.type().part(), view.storage(), 2 * view.offset() + part, view.shape(), strides);
  }

  /** An empty view stays where it was, so that no offset leaves its storage. */
  private static View derived(View view, int shift, int[] shape, int[] strides) {
    int offset = view.offset() + (Shapes.isEmpty(shape) ? 0 : shift);
    return new View(view.type(), view.storage(), offset, shape, strides);
  }

  private static int[] axesOf(View view) {
    int[] axes = new int[view.shape().length];
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = axis;
    }
    return axes;
  }

  private static int[] without(int[] values, int at) {
    int[] rest = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, at + 1, rest, at, rest.length - at);
    return rest;
  }
}
