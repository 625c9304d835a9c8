package org.einsum4j.processor.model;

import java.util.List;

/**
 * A type parameter of a class, a constructor or a method.
 *
 * @param bounds source text; empty where the only bound is {@code Object}
 */
public record TypeVariable(String name, List<String> bounds) {}
