package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Literal.NULL;

import java.util.List;
import org.einsum4j.processor.model.ValueType;
import org.einsum4j.processor.nest.Expression.Operator;
import org.einsum4j.processor.nest.Expression.Variable;
import org.jspecify.annotations.Nullable;

/** A primitive or a {@code Complex}. It has no axis and no storage, and is never written. */
final class ScalarAccessor extends Accessor {
  private final Arithmetic arithmetic;

  ScalarAccessor(Variable variable, ValueType type, Arithmetic arithmetic) {
    super(variable, type, 0, Layout.DENSE);
    this.arithmetic = arithmetic;
  }

  @Override
  List<Expression> isMeasurable(int @Nullable [] fixedShape) {
    return type.element().isComplex() ? List.of(variable.apply(Operator.DIFFERS, NULL)) : List.of();
  }

  @Override
  Scalar element(List<Index> indices, Loops loops) {
    return type.element().isComplex()
        ? new Scalar(
            arithmetic.fromDouble(variable.call("re")), arithmetic.fromDouble(variable.call("im")))
        : Scalar.real(variable);
  }
}
