package org.einsum4j;

/** A device that is missing, out of memory or failing. The message names the cause. */
public final class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the exception.
   *
   * @param message what is missing or failed
   */
  public DeviceException(String message) {
    super(message);
  }

  /**
   * Makes the exception.
   *
   * @param message what is missing or failed
   * @param cause the failure underneath
   */
  public DeviceException(String message, Throwable cause) {
    super(message, cause);
  }
}
