package org.einsum4j.internal.memory;

/** What one element of a tensor is. */
public enum ElementType {
  BYTE(1),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8),
  COMPLEX_FLOAT(8),
  COMPLEX_DOUBLE(16);

  /** The longest array that every JVM allocates. */
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private final int bytes;

  ElementType(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isComplex() {
    return this == COMPLEX_FLOAT || this == COMPLEX_DOUBLE;
  }

  /** How many primitives make one element. */
  public int parts() {
    return isComplex() ? 2 : 1;
  }

  /** The type of the primitives that elements are stored in. */
  public ElementType part() {
    return this == COMPLEX_FLOAT ? FLOAT : this == COMPLEX_DOUBLE ? DOUBLE : this;
  }

  /** The most elements that one Java array holds. */
  public int maxElements() {
    return LONGEST_ARRAY / parts();
  }

  /** The class of the arrays that elements are stored in. */
  public Class<?> arrayClass() {
    return newArray(0).getClass();
  }

  /** A primitive array of that many zero elements. */
  public Object newArray(int elements) {
    return switch (this) {
      case BYTE -> new byte[elements];
      case SHORT -> new short[elements];
      case INT -> new int[elements];
      case LONG -> new long[elements];
      case FLOAT, COMPLEX_FLOAT -> new float[elements * parts()];
      case DOUBLE, COMPLEX_DOUBLE -> new double[elements * parts()];
    };
  }
}
