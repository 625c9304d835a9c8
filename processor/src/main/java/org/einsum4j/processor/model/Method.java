package org.einsum4j.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Java side of a kernel: what its implementation must declare. An override needs neither the
 * type parameters nor the throws clause of the original, so they are left out.
 *
 * @param returnType absent for {@code void}
 * @param varargs whether the last parameter, an array, is variable
 */
public record Method(
    String name,
    Visibility visibility,
    List<Parameter> parameters,
    @Nullable ValueType returnType,
    boolean varargs,
    boolean deprecated) {}
