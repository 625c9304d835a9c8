/** The kernel skeletons: map, transposition, reduction and contraction. */
@NullMarked
package org.einsum4j.cuda.kernels;

import org.jspecify.annotations.NullMarked;
