package org.einsum4j.processor.model;

import java.util.List;

/**
 * A constructor of the declared class, whose arguments the implementation passes on.
 *
 * @param varargs whether the last parameter, whose type ends in {@code []}, is variable
 * @param thrown the throws clause, as source text
 */
public record Constructor(
    Visibility visibility,
    List<TypeVariable> typeVariables,
    List<Argument> parameters,
    boolean varargs,
    List<String> thrown,
    boolean deprecated) {

  /** That of {@code Object}. */
  public static final Constructor IMPLICIT =
      new Constructor(Visibility.PUBLIC, List.of(), List.of(), false, List.of(), false);

  /** A parameter, with its type as source text. */
  public record Argument(String type, String name) {}
}
