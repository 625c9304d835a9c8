package org.einsum4j.internal.call;

/** The runtime's version, which generated code must match. */
public final class Release {
  private Release() {}

  /** A method, since a constant would be copied into its callers when they compile. */
  public static String version() {
    return "$version$";
  }
}
