package org.einsum4j.internal.cuda;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.einsum4j.DeviceException;
import org.junit.jupiter.api.function.Executable;

/** Asserts that a call fails with a message that names the cause. */
final class Refusals {
  private Refusals() {}

  static void refused(Executable call, String... phrases) {
    String message = assertThrows(DeviceException.class, call).getMessage();
    for (String phrase : phrases) {
      assertThat(message).contains(phrase);
    }
  }

  static void refusedAsClosed(Executable call) {
    assertThat(assertThrows(IllegalStateException.class, call)).hasMessageThat().contains("closed");
  }
}
