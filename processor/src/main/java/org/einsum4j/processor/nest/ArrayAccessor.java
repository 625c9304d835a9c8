package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Literal.NULL;
import static org.einsum4j.processor.nest.Expression.Operator.DIFFERS;
import static org.einsum4j.processor.nest.Expression.Whole.ONE;
import static org.einsum4j.processor.nest.Expression.Whole.ZERO;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.internal.call.Direct;
import org.einsum4j.processor.model.ValueType;
import org.einsum4j.processor.nest.Expression.Creation;
import org.einsum4j.processor.nest.Expression.Variable;
import org.einsum4j.processor.nest.Expression.Whole;
import org.jspecify.annotations.Nullable;

/** A primitive array, flat or nested. */
final class ArrayAccessor extends Accessor {
  /** Up to this many rows are tested one by one, which also does away with their bounds checks. */
  private static final int FEW_ROWS = 6;

  /** The length of a row, if each is checked on its first use. */
  private @Nullable Expression rowLength;

  private final List<Expression> checkedRows = new ArrayList<>();
  private boolean isWritten;

  ArrayAccessor(Variable variable, ValueType type, Layout layout) {
    super(variable, type, type.dimensions(), layout);
  }

  @Override
  boolean checkRowsOnUse(List<Expression> given) {
    if (rank == 2 && layout == Layout.DENSE && !fewRows(last(given)).isEmpty()) {
      rowLength = last(given).get(1);
    }
    return rowLength != null;
  }

  @Override
  List<Expression> fits(List<Expression> given) {
    List<Expression> conditions = new ArrayList<>();
    List<Expression> extents = layout == Layout.BROADCAST ? ownExtents : last(given);
    for (int axis = 0; axis < (rowLength == null ? rank : 1); axis++) {
      if (layout == Layout.BROADCAST) {
        conditions.add(broadcastsTo(axis, last(given).get(axis)));
      }
      Expression extent = extents.get(axis);
      List<Expression> few =
          axis == 0 ? List.of(variable) : axis == 1 ? fewRows(extents) : List.of();
      for (Expression array : few) {
        conditions.addAll(hasLength(array, extent));
      }
      if (few.isEmpty()) {
        conditions.add(
            Expression.call(Direct.class, "hasExtent", variable, Expression.of(axis), extent));
      }
    }
    return conditions;
  }

  private static List<Expression> hasLength(Expression array, Expression length) {
    return List.of(array.apply(DIFFERS, NULL), array.length().isEqualTo(length));
  }

  @Override
  List<Expression> isWritable(List<Expression> extents) {
    isWritten = true;
    if (rank == 1 || rowLength != null) {
      return List.of();
    }
    List<Expression> rows = rank == 2 && layout != Layout.BROADCAST ? fewRows(extents) : List.of();
    if (rows.isEmpty()) {
      return List.of(Expression.call(Direct.class, "hasDistinctRows", variable));
    }
    List<Expression> conditions = new ArrayList<>();
    for (int n = 0; n < rows.size(); n++) {
      for (Expression later : rows.subList(n + 1, rows.size())) {
        conditions.add(rows.get(n).apply(DIFFERS, later));
      }
    }
    return conditions;
  }

  /** The arrays one level down, or none if they may be many. */
  private List<Expression> fewRows(List<Expression> extents) {
    List<Expression> rows = new ArrayList<>();
    if (extents.get(0) instanceof Whole count && count.value() <= FEW_ROWS) {
      for (int n = 0; n < count.value(); n++) {
        rows.add(variable.at(Expression.of(n)));
      }
    }
    return rows;
  }

  /** One level at a time, since the JIT leaves several at once to a slow routine. */
  @Override
  void allocate(List<Expression> extents, List<Statement> code) {
    code.add(
        new Statement.Declaration(variable, new Creation(variable.type(), extents.subList(0, 1))));
    Loops loops = new Loops();
    Expression part = variable;
    Class<?> partType = variable.type();
    for (int axis = 1; axis < rank; axis++) {
      part = part.at(loops.open("n", extents.get(axis - 1)));
      partType = partType.componentType();
      loops.prepend(
          new Statement.Assignment(part, new Creation(partType, List.of(extents.get(axis)))));
    }
    code.addAll(loops.statements());
  }

  @Override
  Scalar element(List<Index> given, Loops loops) {
    List<Index> indices = last(given);
    Expression found = variable;
    Class<?> foundType = variable.type();
    for (int axis = 0; axis < rank; axis++) {
      Expression index = indices.get(axis).value();
      if (layout == Layout.BROADCAST) {
        Expression repeats = ownExtents.get(axis).isEqualTo(ONE);
        index = new Expression.Choice(repeats, ZERO, index);
      }
      found = loops.share(foundType, hint(indices.subList(0, axis)), found);
      if (axis == 1 && rowLength != null && !checkedRows.contains(found)) {
        checkRow(found, rowLength, loops);
      }
      found = found.at(index);
      foundType = foundType.componentType();
    }
    return Scalar.real(found);
  }

  private void checkRow(Expression row, Expression length, Loops loops) {
    List<Expression> conditions = new ArrayList<>(hasLength(row, length));
    if (isWritten) {
      checkedRows.forEach(earlier -> conditions.add(row.apply(DIFFERS, earlier)));
    }
    checkedRows.add(row);
    loops.require(conditions);
  }
}
