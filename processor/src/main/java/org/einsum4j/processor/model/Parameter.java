package org.einsum4j.processor.model;

/**
 * A parameter of a kernel. {@link Signature} and {@link Formula} say what it is for.
 *
 * @param index its place in the method's list
 */
public record Parameter(int index, String name, ValueType type) {}
