package org.einsum4j.processor.plan;

/** What a label does in a step. */
public enum Role {
  /** In both operands and the result. */
  BATCH,
  /** In the first or only operand, and the result. */
  ROW,
  /** In the second operand and the result. */
  COLUMN,
  /** In every operand, but not the result. */
  SUMMED,
  /** In the result alone. A step that has such a label has none that is {@link #SUMMED}. */
  REPEATED
}
