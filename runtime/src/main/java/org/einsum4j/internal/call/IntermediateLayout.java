package org.einsum4j.internal.call;

import org.einsum4j.internal.extents.Extents;

/** Chooses where the elements of an intermediate lie in its array. */
final class IntermediateLayout {
  private IntermediateLayout() {}

  /**
   * Sets a step's strides, once its operands have theirs. They are dense, in the planner's order of
   * labels. A dimension along which both operands broadcast takes no room.
   *
   * @return how many elements there are; past the range of an int, the strides mean nothing
   */
  static double choose(Step step, Extents extents) {
    step.strides = new int[extents.dimensions()];
    double elements = 1;
    for (int n = step.kept.length - 1; n >= 0; n--) {
      int label = step.kept[n];
      for (int at = extents.endDimension(label) - 1; at >= extents.firstDimension(label); at--) {
        if (step.variesAlong(at)) {
          step.strides[at] = (int) elements;
          elements *= extents.extent(at);
        }
      }
    }
    return elements;
  }
}
