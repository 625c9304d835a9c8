package org.einsum4j.internal.memory;

/**
 * Storage, an offset, a shape and strides: what a tensor is underneath. Nobody changes the two
 * arrays once a view holds them.
 *
 * @param storage a primitive array, a {@link RowTable}, or memory on a GPU
 * @param offset in elements, as the strides are; a complex number counts as one
 */
@SuppressWarnings("ArrayRecordComponent") // Small calls cannot afford lists.
public record View(ElementType type, Object storage, int offset, int[] shape, int[] strides) {}
