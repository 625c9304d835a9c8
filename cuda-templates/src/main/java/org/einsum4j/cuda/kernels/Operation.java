package org.einsum4j.cuda.kernels;

import java.util.List;
import java.util.Locale;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.algebra.Semiring;

/**
 * The arithmetic of a step.
 *
 * @param operands one or two
 * @param result also the type of the arithmetic
 */
public record Operation(Semiring semiring, List<Format> operands, Format result) {

  /** Such as {@code unsigned_byte_float_to_float_sum_product}. */
  String name() {
    StringBuilder name = new StringBuilder();
    for (Format operand : operands) {
      name.append(operand).append('_');
    }
    return (name + "to_" + result + "_" + semiring).toLowerCase(Locale.ROOT);
  }

  /** Whether the operands could change places. */
  boolean isSymmetric() {
    return operands.get(0) == operands.get(operands.size() - 1);
  }

  /** The operands' sides. */
  List<Side> inputs() {
    return List.of(Side.FIRST, Side.SECOND).subList(0, operands.size());
  }

  /** The operands' sides and the result. */
  List<Side> sides() {
    return operands.size() == 1 ? List.of(Side.FIRST, Side.RESULT) : List.of(Side.values());
  }

  Format format(Side side) {
    return side == Side.RESULT ? result : operands.get(side.index);
  }
}
