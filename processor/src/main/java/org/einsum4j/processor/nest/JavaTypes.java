package org.einsum4j.processor.nest;

import org.einsum4j.Complex;
import org.einsum4j.Tensor;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.processor.model.ValueType;

/** The classes that stand for the model's types. */
public final class JavaTypes {
  private JavaTypes() {}

  public static Class<?> of(ValueType type) {
    if (type.form() == ValueType.Form.TENSOR) {
      return tensor(type);
    }
    Class<?> found = type.element().isComplex() ? Complex.class : primitive(type.element());
    for (int n = 0; n < type.dimensions(); n++) {
      found = found.arrayType();
    }
    return found;
  }

  /** What the elements, or their parts, are stored as. */
  static Class<?> primitive(ElementType type) {
    return type.arrayClass().componentType();
  }

  private static Class<?> tensor(ValueType type) {
    String name = Tensor.class.getPackageName() + "." + type.simpleName();
    try {
      return Class.forName(name, false, Tensor.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("einsum4j-runtime on the processor path lacks " + name, e);
    }
  }
}
