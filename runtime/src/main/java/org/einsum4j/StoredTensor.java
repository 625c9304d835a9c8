package org.einsum4j;

import java.io.InvalidObjectException;
import java.io.Serializable;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.views.Layouts;

/**
 * What Java serialisation writes in place of a tensor. Streams name this class and its components,
 * so those names are for good; a change in their meaning takes a new version.
 *
 * @param type the name of an {@link ElementType}
 * @param elements a primitive array of the tensor's own elements, in row-major order
 */
@SuppressWarnings("ArrayRecordComponent") // It lives only on the way to and from a stream.
record StoredTensor(int version, String type, int[] shape, Object elements)
    implements Serializable {
  static final int VERSION = 1;

  private Object readResolve() throws InvalidObjectException {
    if (version != VERSION) {
      throw invalid("its form has version " + version + ", and this einsum4j reads " + VERSION);
    }
    if (type == null || shape == null || elements == null) {
      throw invalid("its type, shape or elements are missing");
    }
    ElementType elementType = elementType();
    if (!elementType.newArray(0).getClass().isInstance(elements)) {
      throw invalid(type + " elements are stored as " + elements.getClass().getSimpleName());
    }
    try {
      return TensorClasses.of(Layouts.wrap(elementType, elements, shape.clone()), false);
    } catch (ShapeException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  private ElementType elementType() throws InvalidObjectException {
    for (ElementType known : ElementType.values()) {
      if (known.name().equals(type)) {
        return known;
      }
    }
    throw invalid("this einsum4j has no element type " + type);
  }

  private static InvalidObjectException invalid(String reason) {
    return new InvalidObjectException("cannot read a serialised tensor: " + reason);
  }
}
