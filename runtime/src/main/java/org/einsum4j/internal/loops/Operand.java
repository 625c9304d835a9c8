package org.einsum4j.internal.loops;

import java.lang.reflect.Array;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/**
 * Where a step reads or writes, and how elements are taken. Its strides are in the step's {@link
 * Loop}s.
 *
 * @param storage as in {@link View}
 * @param offset the element at which every loop is 0
 * @param unsigned whether bytes and shorts widen with zeros
 * @param conjugate whether complex elements are conjugated as they are read
 */
public record Operand(
    ElementType type, Object storage, int offset, boolean unsigned, boolean conjugate) {

  /** The view's elements as they are. */
  public static Operand of(View view) {
    return new Operand(view.type(), view.storage(), view.offset(), false, false);
  }

  /** Whether arithmetic of that type can use the storage as it is, as one primitive array. */
  public boolean isPlain(ElementType arithmetic) {
    return type == arithmetic && !(conjugate && type.isComplex()) && storage.getClass().isArray();
  }

  /** The elements in the array of a plain operand. */
  public int length() {
    return Array.getLength(storage) / type.parts();
  }
}
