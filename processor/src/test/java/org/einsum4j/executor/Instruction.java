package org.einsum4j.executor;

/**
 * A decoded instruction. Registers are numbers from {@link Symbols}.
 *
 * @param guard the predicate that selects its lanes, or {@link #NONE}
 * @param target where a branch goes
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
record Instruction(
    Flow flow,
    int guard,
    boolean negated,
    int[] reads,
    int[] writes,
    Action action,
    int target,
    String text) {
  static final int NONE = -1;

  /** Where the lanes go afterwards. */
  enum Flow {
    NEXT,
    BRANCH,
    BARRIER,
    EXIT
  }
}
