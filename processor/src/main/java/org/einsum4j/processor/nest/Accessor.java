package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Whole.ONE;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.einsum4j.internal.call.Direct;
import org.einsum4j.processor.model.ValueType;
import org.einsum4j.processor.nest.Expression.Operator;
import org.einsum4j.processor.nest.Expression.Variable;
import org.jspecify.annotations.Nullable;

/**
 * How a direct nest checks one argument and reaches its elements. The methods that add statements
 * are called in the order in which they stand here.
 */
abstract sealed class Accessor permits ArrayAccessor, ScalarAccessor, TensorAccessor {
  final Variable variable;
  final ValueType type;
  final int rank;
  final Layout layout;

  /** Under {@link Layout#BROADCAST}: the argument's own extents. */
  final List<Expression> ownExtents = new ArrayList<>();

  /** What a nest asks of an argument's shape and strides. */
  enum Layout {
    /** The exact shape, in row-major order. */
    DENSE,
    /** The exact shape. */
    STRIDED,
    /** Extents that are exact or 1. A tensor may also lack the leading axes. */
    BROADCAST
  }

  Accessor(Variable variable, ValueType type, int rank, Layout layout) {
    this.variable = variable;
    this.type = type;
    this.rank = rank;
    this.layout = layout;
  }

  /** Takes the rank that a tensor is to have. */
  static Accessor of(
      Variable variable, ValueType type, int rank, Layout layout, Arithmetic arithmetic) {
    return switch (type.form()) {
      case TENSOR -> new TensorAccessor(variable, type, rank, layout);
      case ARRAY -> new ArrayAccessor(variable, type, layout);
      case SCALAR -> new ScalarAccessor(variable, type, arithmetic);
    };
  }

  /**
   * Asks it to check each row only when {@link #element} first reaches that, and says whether it
   * will. The nest must reach every row, outside any loop and before it stores.
   */
  boolean checkRowsOnUse(List<Expression> extents) {
    return false;
  }

  /** What must hold before it can be measured, given its shape if {@code sizes} fixes that. */
  List<Expression> isMeasurable(int @Nullable [] fixedShape) {
    return List.of();
  }

  /** Declares what {@link #extent} and the guards need. */
  void measure(List<Statement> code) {
    for (int axis = 0; axis < rank && layout == Layout.BROADCAST; axis++) {
      ownExtents.add(declare(code, int.class, "Extent" + axis, extent(axis)));
    }
  }

  Expression extent(int axis) {
    return Expression.call(Direct.class, "extent", variable, Expression.of(axis));
  }

  /** The rank that the argument really has. */
  Expression actualRank() {
    return Expression.of(rank);
  }

  /** What must hold of it, given extents that are positive and that its last axes are to have. */
  List<Expression> fits(List<Expression> extents) {
    return List.of();
  }

  /** What must hold too if it is written. */
  List<Expression> isWritable(List<Expression> extents) {
    return List.of();
  }

  /** The flat or nested array that holds its elements. */
  Expression storage() {
    return variable;
  }

  /** The statement that puts a copy in its place. */
  Statement replaceByCopy() {
    return new Statement.Assignment(
        variable, Expression.call(Direct.class, "copyOfArray", variable));
  }

  /** Declares it as a new result, in place of all the above. */
  void allocate(List<Expression> extents, List<Statement> code) {}

  /** Declares what {@link #element} needs. */
  void open(List<Expression> extents, List<Statement> code) {}

  /** An element as it is stored, by indices for its last axes. It may be assigned to. */
  abstract Scalar element(List<Index> indices, Loops loops);

  /** A hint for the name of an element or a row. */
  final String hint(List<Index> indices) {
    if (indices.isEmpty()) {
      return variable.hint() + "Value";
    }
    boolean brief = indices.stream().allMatch(index -> index.text().length() == 1);
    return indices.stream()
        .map(Index::text)
        .collect(Collectors.joining(brief ? "" : "_", variable.hint() + "_", ""));
  }

  final Expression broadcastsTo(int axis, Expression extent) {
    Expression own = ownExtents.get(axis);
    return own.isEqualTo(extent).apply(Operator.OR, own.isEqualTo(ONE));
  }

  final Variable declare(List<Statement> code, Class<?> of, String suffix, Expression value) {
    Variable declared = new Variable(of, variable.hint() + suffix);
    code.add(new Statement.Declaration(declared, value));
    return declared;
  }

  /** The items that belong to its axes. */
  final <T> List<T> last(List<T> items) {
    return items.subList(items.size() - rank, items.size());
  }
}
