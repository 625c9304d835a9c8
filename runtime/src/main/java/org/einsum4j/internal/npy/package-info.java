/**
 * NumPy's {@code .npy} and {@code .npz} formats. A file's claims are checked before they cost
 * memory.
 */
@NullMarked
package org.einsum4j.internal.npy;

import org.jspecify.annotations.NullMarked;
