/** Runs a step on the CPU: cache blocking, packing and threads around the kernels. */
@NullMarked
package org.einsum4j.internal.cpu;

import org.jspecify.annotations.NullMarked;
