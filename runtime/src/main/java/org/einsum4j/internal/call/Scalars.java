package org.einsum4j.internal.call;

import java.lang.reflect.Array;
import org.einsum4j.Complex;
import org.einsum4j.Semiring;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/**
 * Converts between scalars, which are boxed primitives or {@link Complex}, and one-element arrays.
 */
final class Scalars {
  private static final int[] NO_AXES = {};

  private Scalars() {}

  /** A scalar as a view of rank 0. A complex one takes the type of the arithmetic. */
  static View view(Object scalar, ElementType arithmetic) {
    ElementType type = scalar instanceof Complex ? arithmetic : typeOf(scalar.getClass());
    return new View(type, element(scalar, type), 0, NO_AXES, NO_AXES);
  }

  /** The semiring's zero, as a view that repeats it in a shape. */
  static View zeros(Semiring semiring, ElementType type, int[] shape) {
    Object zero = type.newArray(1);
    if (!hasPlainZero(semiring)) {
      boolean highest = semiring == Semiring.MIN_PLUS;
      Array.setFloat(zero, 0, highest ? Float.POSITIVE_INFINITY : Float.NEGATIVE_INFINITY);
    }
    return new View(type, zero, 0, shape, new int[shape.length]);
  }

  /** Whether the semiring's zero is the 0 that a new array holds. */
  static boolean hasPlainZero(Semiring semiring) {
    return semiring == Semiring.SUM_PRODUCT || semiring == Semiring.MAX_PRODUCT;
  }

  /** An array of one element, of a type that is the scalar's or wider. */
  static Object element(Object scalar, ElementType type) {
    if (scalar instanceof Complex complex) {
      return type == ElementType.COMPLEX_FLOAT
          ? new float[] {(float) complex.re(), (float) complex.im()}
          : new double[] {complex.re(), complex.im()};
    }
    Object element = type.newArray(1);
    Array.set(element, 0, scalar);
    return element;
  }

  /** The reverse of {@link #element}. */
  static Object of(Object element, ElementType type) {
    return type.isComplex()
        ? new Complex(Array.getDouble(element, 0), Array.getDouble(element, 1))
        : Array.get(element, 0);
  }

  /** Whether a scalar is that whole number. */
  static boolean is(Object scalar, int number) {
    return scalar instanceof Complex complex
        ? complex.re() == number && complex.im() == 0
        : ((Number) scalar).doubleValue() == number;
  }

  /** The element type of a primitive or its box. */
  static ElementType typeOf(Class<?> type) {
    if (type == double.class || type == Double.class) {
      return ElementType.DOUBLE;
    } else if (type == float.class || type == Float.class) {
      return ElementType.FLOAT;
    } else if (type == long.class || type == Long.class) {
      return ElementType.LONG;
    } else if (type == int.class || type == Integer.class) {
      return ElementType.INT;
    }
    return type == short.class || type == Short.class ? ElementType.SHORT : ElementType.BYTE;
  }
}
