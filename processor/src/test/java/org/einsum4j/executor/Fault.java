package org.einsum4j.executor;

/** A fault in a kernel or in its use. It is an error, so that no code under test can handle it. */
public final class Fault extends AssertionError {
  private static final long serialVersionUID = 1L;

  public Fault(String message) {
    super(message);
  }

  /** The same fault, with one more line on where it happened. */
  Fault at(String place) {
    return new Fault(getMessage() + "\n  " + place);
  }
}
