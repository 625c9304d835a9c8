package org.einsum4j.internal.memory;

/**
 * The storage of a nested array: its innermost arrays in order, addressed as if they were joined
 * into one. Element {@code n} is at {@code n % rowLength} in row {@code n / rowLength}.
 */
@SuppressWarnings("ArrayRecordComponent") // The user's own arrays, never compared by value.
public record RowTable(Object[] rows, int rowLength) {}
