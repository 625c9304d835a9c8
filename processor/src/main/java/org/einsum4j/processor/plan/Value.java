package org.einsum4j.processor.plan;

import java.util.List;

/**
 * What a step reads or writes.
 *
 * @param index a factor's place in the formula, or an intermediate's number in the plan, counted
 *     from 0. Different orders may compute one intermediate by different steps.
 * @param labels without repeats, since a diagonal or a group is only a matter of strides. The
 *     ellipsis is one label. An intermediate is dense, and has the type of the arithmetic. Its axes
 *     lie in this order, unless a call finds a better one from its operands' strides.
 */
public record Value(Kind kind, int index, List<String> labels) {

  /** Where a value lives. */
  public enum Kind {
    FACTOR,
    INTERMEDIATE,
    RESULT
  }
}
