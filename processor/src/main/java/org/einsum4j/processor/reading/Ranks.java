package org.einsum4j.processor.reading;

import java.util.List;
import org.einsum4j.internal.notation.Notation;
import org.einsum4j.internal.notation.Subscript;
import org.einsum4j.processor.model.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that a value may have. An array or a scalar shows its rank in the source; a tensor does
 * not.
 *
 * @param exact whether {@code least} is the only one
 */
record Ranks(int least, boolean exact) {

  static Ranks of(@Nullable ValueType type) {
    return type == null || type.form() == ValueType.Form.TENSOR
        ? new Ranks(0, false)
        : new Ranks(type.dimensions(), true);
  }

  static Ranks of(Subscript subscript) {
    return new Ranks(subscript.fixedRank(), !subscript.hasEllipsis());
  }

  /** Those of the result, whose ellipsis is as long as the longest of the operands'. */
  static Ranks ofOutput(Notation notation, List<Ranks> operands) {
    int longest = 0;
    boolean exact = true;
    for (int n = 0; n < operands.size(); n++) {
      Subscript input = notation.inputs().get(n);
      if (input.hasEllipsis() && notation.output().hasEllipsis()) {
        longest = Math.max(longest, operands.get(n).least - input.fixedRank());
        exact &= operands.get(n).exact;
      }
    }
    return new Ranks(notation.output().fixedRank() + longest, exact);
  }

  /** Whether some rank is one of these and one of those. */
  boolean meets(Ranks other) {
    return (!exact || least >= other.least) && (!other.exact || other.least >= least);
  }

  /** The ranks in both, given that they {@link #meets meet}. */
  Ranks and(Ranks other) {
    return new Ranks(Math.max(least, other.least), exact || other.exact);
  }

  @Override
  public String toString() {
    return "rank " + least + (exact ? "" : " or more");
  }
}
