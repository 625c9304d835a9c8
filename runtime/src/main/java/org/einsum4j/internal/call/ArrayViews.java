package org.einsum4j.internal.call;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.einsum4j.ShapeException;
import org.einsum4j.internal.extents.Extents;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.RowTable;
import org.einsum4j.internal.memory.View;
import org.einsum4j.internal.views.Shapes;

/** Lays a row-major view over a primitive array or a nested one, copying no element. */
final class ArrayViews {
  private final String method;
  private final String name;
  private final int[] shape;
  private final int[] index;
  private final Object[] rows;
  private int rowCount;

  private ArrayViews(String method, String name, int[] shape, int rowCount) {
    this.method = method;
    this.name = name;
    this.shape = shape;
    this.index = new int[shape.length];
    this.rows = new Object[rowCount];
  }

  /**
   * The view, in which an extent that an empty array hides is {@link Extents#UNKNOWN}.
   *
   * @throws ShapeException if the array is ragged or too large
   */
  static View of(Object array, String method, String name) {
    int rank = 0;
    Class<?> element = array.getClass();
    for (; element.isArray(); element = element.getComponentType()) {
      rank++;
    }
    ElementType type = Scalars.typeOf(element);
    int[] shape = new int[rank];
    Object first = array;
    for (int axis = 0; axis < rank; axis++) {
      shape[axis] = first == null ? Extents.UNKNOWN : Array.getLength(first);
      first = first instanceof Object[] parts && parts.length > 0 ? parts[0] : null;
    }
    if (rank == 1) {
      return new View(type, array, 0, shape, Shapes.denseStrides(shape));
    }
    int elements = Limits.elements(shape, type, method, name);
    int rowLength = shape[rank - 1];
    ArrayViews walk = new ArrayViews(method, name, shape, elements == 0 ? 0 : elements / rowLength);
    walk.gather((Object[]) array, 0);
    return new View(type, new RowTable(walk.rows, rowLength), 0, shape, Shapes.denseStrides(shape));
  }

  private void gather(Object[] array, int axis) {
    for (int n = 0; n < array.length; n++) {
      index[axis] = n;
      Object part = array[n];
      if (part == null) {
        throw ragged(axis, "is null");
      } else if (Array.getLength(part) != shape[axis + 1]) {
        String first = name + "[0]".repeat(axis + 1) + " has " + shape[axis + 1];
        throw ragged(axis, "has length " + Array.getLength(part) + ", but " + first);
      } else if (axis + 2 < shape.length) {
        gather((Object[]) part, axis + 1);
      } else if (rows.length > 0) {
        rows[rowCount++] = part;
      }
    }
  }

  private ShapeException ragged(int axis, String fault) {
    String place = Arrays.toString(Arrays.copyOf(index, axis + 1)).replace(", ", "][");
    return new ShapeException(method + ": " + name + " is ragged: " + name + place + " " + fault);
  }
}
