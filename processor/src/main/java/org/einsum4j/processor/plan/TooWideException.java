package org.einsum4j.processor.plan;

import org.einsum4j.internal.notation.Notation;

/** Thrown if every order that the planner finds has an intermediate of too high a rank. */
public final class TooWideException extends RuntimeException {
  private static final long serialVersionUID = 1;

  TooWideException(String method, int rank) {
    super(
        "'%s' needs an intermediate of rank %s, and the limit is %s. Split the equation, or fix a narrower order with parentheses."
            .formatted(method, rank, Notation.MAX_RANK));
  }
}
