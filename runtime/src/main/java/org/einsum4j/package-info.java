/**
 * Einstein summation, compiled. Start at {@link org.einsum4j.Einsum}, which declares a kernel;
 * {@link org.einsum4j.Tensor} holds its data, and {@link org.einsum4j.Device} says where it runs.
 *
 * <p>This package is the whole public API. Those below it serve generated code, and may change in
 * any release.
 */
@NullMarked
package org.einsum4j;

import org.jspecify.annotations.NullMarked;
