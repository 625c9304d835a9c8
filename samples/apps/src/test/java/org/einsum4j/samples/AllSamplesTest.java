package org.einsum4j.samples;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AllSamplesTest {
  @Test
  void everySampleAcceptsItsOwnAnswer() {
    assertDoesNotThrow(() -> AllSamples.main(new String[0]));
  }

  @Test
  void theirCheckRefusesWrongAnswers() {
    assertThrows(AssertionError.class, () -> Support.checkClose("a value", 1.2, 1, 0.1));
    assertThrows(AssertionError.class, () -> Support.checkClose("a value", Double.NaN, 1, 0.1));
  }
}
