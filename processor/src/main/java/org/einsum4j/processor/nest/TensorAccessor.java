package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Whole.ONE;
import static org.einsum4j.processor.nest.Expression.Whole.ZERO;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.internal.call.Access;
import org.einsum4j.internal.call.Direct;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;
import org.einsum4j.internal.views.ShapeCode;
import org.einsum4j.processor.model.ValueType;
import org.einsum4j.processor.nest.Expression.Operator;
import org.einsum4j.processor.nest.Expression.Variable;
import org.jspecify.annotations.Nullable;

/** A tensor on the heap. */
final class TensorAccessor extends Accessor {
  private final Variable view;
  private final Variable data;

  /** These two count primitives, of which a complex element has two. */
  private final List<Expression> strides = new ArrayList<>();

  private Expression offset;
  private boolean fitsAlready;

  TensorAccessor(Variable variable, ValueType type, int rank, Layout layout) {
    super(variable, type, rank, layout);
    view = new Variable(View.class, variable.hint() + "View");
    data = new Variable(type.element().arrayClass(), variable.hint() + "Data");
    offset = view.call("offset");
  }

  @Override
  List<Expression> isMeasurable(int @Nullable [] fixedShape) {
    long code =
        layout == Layout.DENSE && fixedShape != null ? ShapeCode.of(fixedShape) : ShapeCode.NONE;
    fitsAlready = code != ShapeCode.NONE;
    if (fitsAlready) {
      String digits = Long.toHexString(code).replaceAll("(?<=.)(?=(...)+$)", "_");
      Expression literal = new Expression.Literal("0x" + digits + "L");
      return List.of(Expression.call(Direct.class, "isDense", variable, literal));
    }
    Operator relation = layout == Layout.BROADCAST ? Operator.AT_MOST : Operator.EQUALS;
    return List.of(
        Expression.call(Direct.class, "isOnHeap", variable),
        actualRank().apply(relation, Expression.of(rank)));
  }

  @Override
  void measure(List<Statement> code) {
    code.add(new Statement.Declaration(view, Expression.call(Access.class, "view", variable)));
    super.measure(code);
  }

  @Override
  Expression extent(int axis) {
    return layout == Layout.BROADCAST
        ? Expression.call(Direct.class, "broadcastExtent", view, Expression.of(axis - rank))
        : view.call("shape").at(Expression.of(axis));
  }

  @Override
  Expression actualRank() {
    return variable.call("rank");
  }

  @Override
  List<Expression> fits(List<Expression> extents) {
    List<Expression> conditions = new ArrayList<>();
    for (int axis = 0; axis < rank && !fitsAlready; axis++) {
      Expression extent = extents.get(axis);
      conditions.add(
          layout == Layout.BROADCAST ? broadcastsTo(axis, extent) : extent(axis).isEqualTo(extent));
      if (layout == Layout.DENSE && !extent.equals(ONE)) {
        conditions.add(stride(axis).isEqualTo(denseStride(extents, axis)));
      }
    }
    return conditions;
  }

  @Override
  List<Expression> isWritable(List<Expression> extents) {
    return layout == Layout.DENSE
        ? List.of()
        : List.of(Expression.call(Direct.class, "hasDistinctElements", variable));
  }

  @Override
  Expression storage() {
    return view.call("storage");
  }

  @Override
  Statement replaceByCopy() {
    return new Statement.Assignment(view, Expression.call(Direct.class, "copyOf", view));
  }

  @Override
  void allocate(List<Expression> extents, List<Statement> code) {
    List<Expression> arguments = new ArrayList<>(extents);
    arguments.add(
        0, new Expression.Field(new Expression.Type(ElementType.class), type.element().name()));
    Expression zeros = Expression.call(Direct.class, "zeros", arguments.toArray(Expression[]::new));
    code.add(new Statement.Declaration(variable, new Expression.Cast(variable.type(), zeros)));
    measure(code);
    offset = ZERO;
  }

  @Override
  void open(List<Expression> extents, List<Statement> code) {
    code.add(new Statement.Declaration(data, new Expression.Cast(data.type(), storage())));
    offset = inPrimitives(offset, "At", code);
    for (int axis = 0; axis < rank; axis++) {
      Expression stride = layout == Layout.DENSE ? denseStride(extents, axis) : stride(axis);
      strides.add(inPrimitives(stride, "Stride" + axis, code));
    }
  }

  private Expression inPrimitives(Expression elements, String suffix, List<Statement> code) {
    Expression value = elements.times(Expression.of(type.element().parts()));
    return value.parts().isEmpty() ? value : declare(code, int.class, suffix, value);
  }

  private Expression stride(int axis) {
    return layout == Layout.BROADCAST
        ? Expression.call(Direct.class, "broadcastStride", view, Expression.of(axis - rank))
        : view.call("strides").at(Expression.of(axis));
  }

  private Expression denseStride(List<Expression> extents, int axis) {
    return extents.subList(axis + 1, rank).stream().reduce(ONE, Expression::times);
  }

  @Override
  Scalar element(List<Index> indices, Loops loops) {
    Expression base = offset;
    Expression shift = ZERO;
    for (int axis = 0; axis < rank; axis++) {
      Index index = indices.get(axis);
      base = base.plus(index.looped().times(strides.get(axis)));
      shift = shift.plus(Expression.of(index.unrolled()).times(strides.get(axis)));
    }
    boolean reused = layout == Layout.DENSE || type.element().isComplex();
    if (reused && !base.parts().isEmpty()) {
      base = loops.share(int.class, variable.hint() + "Here", base);
    }
    Expression im = data.at(base.plus(shift.plus(ONE)));
    return new Scalar(data.at(base.plus(shift)), type.element().isComplex() ? im : null);
  }
}
