package org.einsum4j;

/** Arguments whose shapes do not fit the operation. It is thrown before anything is written. */
public final class ShapeException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the exception.
   *
   * @param message what does not fit
   */
  public ShapeException(String message) {
    super(message);
  }
}
