package org.einsum4j.internal.call;

import java.util.Arrays;
import java.util.Locale;
import org.einsum4j.ShapeException;
import org.einsum4j.internal.memory.ElementType;

/** Refuses what one Java array would not hold, before anything is allocated. */
final class Limits {
  private Limits() {}

  /** How many elements a shape has. A hidden extent counts as 0. */
  static int elements(int[] shape, ElementType type, String method, String what) {
    double elements = 1;
    for (int extent : shape) {
      if (extent <= 0) {
        return 0;
      }
      elements *= extent;
    }
    if (elements > type.maxElements()) {
      throw exceeded(elements, type, method, what + " " + Arrays.toString(shape));
    }
    return (int) elements;
  }

  static ShapeException exceeded(double elements, ElementType type, String method, String what) {
    return new ShapeException(
        String.format(
            Locale.ROOT,
            "%s: %s needs %.0f elements, over the limit of %d that one Java array holds",
            method,
            what,
            elements,
            type.maxElements()));
  }
}
