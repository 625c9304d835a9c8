package org.einsum4j.internal.call;

import org.einsum4j.internal.extents.Extents;
import org.einsum4j.internal.extents.Subscript;

/**
 * What a call's shapes settle.
 *
 * @param output the labels of the result's axes
 * @param shape the result's
 */
@SuppressWarnings("ArrayRecordComponent") // It becomes the shape of a view.
record Binding(Extents extents, Subscript output, int[] shape) {}
