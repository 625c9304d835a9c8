package org.einsum4j.processor.ptx;

import static org.einsum4j.cuda.algebra.Format.BYTE;
import static org.einsum4j.cuda.algebra.Format.COMPLEX_DOUBLE;
import static org.einsum4j.cuda.algebra.Format.COMPLEX_FLOAT;
import static org.einsum4j.cuda.algebra.Format.CONJUGATE_COMPLEX_DOUBLE;
import static org.einsum4j.cuda.algebra.Format.CONJUGATE_COMPLEX_FLOAT;
import static org.einsum4j.cuda.algebra.Format.DOUBLE;
import static org.einsum4j.cuda.algebra.Format.FLOAT;
import static org.einsum4j.cuda.algebra.Format.INT;
import static org.einsum4j.cuda.algebra.Format.LONG;
import static org.einsum4j.cuda.algebra.Format.SHORT;
import static org.einsum4j.cuda.algebra.Format.UNSIGNED_BYTE;
import static org.einsum4j.cuda.algebra.Format.UNSIGNED_SHORT;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.algebra.Semiring;
import org.einsum4j.cuda.kernels.Operation;
import org.einsum4j.cuda.kernels.Template;

/** The arithmetic that the kernels are proved on. */
final class Operations {
  static final Operation FLOAT_PRODUCT = ordinary(FLOAT, FLOAT, FLOAT);

  private Operations() {}

  static Operation ordinary(Format result, Format... operands) {
    return new Operation(Semiring.SUM_PRODUCT, List.of(operands), result);
  }

  /** The same arithmetic on the first operand alone. */
  static Operation unary(Operation operation) {
    return new Operation(
        operation.semiring(), operation.operands().subList(0, 1), operation.result());
  }

  /** Every skeleton that can do this arithmetic, with room for that many loops. */
  static List<Template> templates(Operation operation, int kept, int summed) {
    List<Template> templates = new ArrayList<>();
    templates.add(Template.map(operation, kept));
    templates.add(Template.reduction(operation, kept, summed));
    templates.addAll(
        operation.operands().size() == 1
            ? List.of(Template.transposition(operation))
            : Template.contractions(operation));
    return templates;
  }

  /** Every type with every semiring that it has, then every format as a mixed operand. */
  static List<Operation> binary() {
    List<Operation> operations = new ArrayList<>();
    for (Format format : List.of(INT, LONG, COMPLEX_FLOAT, COMPLEX_DOUBLE)) {
      operations.add(ordinary(format, format, format));
    }
    for (Semiring semiring : Semiring.values()) {
      operations.add(new Operation(semiring, List.of(FLOAT, FLOAT), FLOAT));
      operations.add(new Operation(semiring, List.of(DOUBLE, DOUBLE), DOUBLE));
    }
    operations.add(ordinary(INT, UNSIGNED_SHORT, BYTE));
    operations.add(ordinary(FLOAT, UNSIGNED_BYTE, SHORT));
    operations.add(ordinary(LONG, INT, UNSIGNED_BYTE));
    operations.add(ordinary(COMPLEX_FLOAT, FLOAT, CONJUGATE_COMPLEX_FLOAT));
    operations.add(ordinary(COMPLEX_DOUBLE, CONJUGATE_COMPLEX_FLOAT, CONJUGATE_COMPLEX_DOUBLE));
    operations.add(new Operation(Semiring.MAX_PLUS, List.of(BYTE, FLOAT), DOUBLE));
    return operations;
  }
}
