package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.function.Executable;

/** Asserts that an action fails, and says why. */
final class Refusals {
  private Refusals() {}

  static void refused(Class<? extends Throwable> type, String cause, Executable action) {
    assertThat(assertThrows(type, action)).hasMessageThat().contains(cause);
  }

  static void misshapen(String cause, Executable action) {
    refused(ShapeException.class, cause, action);
  }
}
