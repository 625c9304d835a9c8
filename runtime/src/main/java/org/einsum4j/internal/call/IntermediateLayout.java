package org.einsum4j.internal.call;

import java.util.Arrays;
import org.einsum4j.internal.extents.Extents;

/** Chooses where the elements of an intermediate lie in its array. */
final class IntermediateLayout {
  /** An innermost run of fewer elements than this fills no vector. */
  private static final int SHORT_RUN = 8;

  private IntermediateLayout() {}

  /**
   * Sets a step's strides, once its operands have theirs. They are dense, and a dimension along
   * which both operands broadcast takes no room.
   *
   * @return how many elements there are; past the range of an int, the strides mean nothing
   */
  static double choose(Step step, Extents extents) {
    int[] kept = dimensions(step, step.kept, extents);
    int[] order = kept;
    if (step.second != null) {
      int[] summed = dimensions(step, step.summed, extents);
      double first = size(step.first, kept, extents) * size(step.first, summed, extents);
      double second = size(step.second, kept, extents) * size(step.second, summed, extents);
      Value large = first >= second ? step.first : step.second;
      Value small = first >= second ? step.second : step.first;
      if (4 * size(large, summed, extents) >= size(small, kept, extents) && summed.length > 0) {
        int[] following = following(large, small, kept, summed);
        order = kept.length > 0 && extents.extent(following[0]) >= SHORT_RUN ? following : kept;
      }
    }
    step.strides = new int[extents.dimensions()];
    double elements = 1;
    for (int dimension : order) {
      step.strides[dimension] = (int) elements;
      elements *= extents.extent(dimension);
    }
    return elements;
  }

  /** The dimensions of some labels along which the step varies, the planner's innermost first. */
  private static int[] dimensions(Step step, int[] labels, Extents extents) {
    int[] dimensions = new int[extents.dimensions()];
    int count = 0;
    for (int n = labels.length - 1; n >= 0; n--) {
      int label = labels[n];
      for (int at = extents.endDimension(label) - 1; at >= extents.firstDimension(label); at--) {
        if (step.variesAlong(at)) {
          dimensions[count++] = at;
        }
      }
    }
    return Arrays.copyOf(dimensions, count);
  }

  private static double size(Value value, int[] dimensions, Extents extents) {
    double size = 1;
    for (int dimension : dimensions) {
      size *= value.strides[dimension] == 0 ? 1 : extents.extent(dimension);
    }
    return size;
  }

  /**
   * The large operand's own order, with the small one's new dimensions in place of the innermost
   * that is summed. The step then transposes neither the large operand nor its own result.
   */
  private static int[] following(Value large, Value small, int[] kept, int[] summed) {
    long vacant = Integer.MAX_VALUE;
    for (int dimension : summed) {
      int stride = Math.abs(large.strides[dimension]);
      vacant = stride == 0 ? vacant : Math.min(vacant, stride);
    }
    long[] places = new long[kept.length];
    int[] order = new int[kept.length];
    for (int n = 0; n < kept.length; n++) {
      long stride = Math.abs(large.strides[kept[n]]);
      long place = stride == 0 ? (vacant << 32) + Math.abs(small.strides[kept[n]]) : stride << 32;
      int at = n;
      for (; at > 0 && places[at - 1] > place; at--) {
        places[at] = places[at - 1];
        order[at] = order[at - 1];
      }
      places[at] = place;
      order[at] = kept[n];
    }
    return order;
  }
}
