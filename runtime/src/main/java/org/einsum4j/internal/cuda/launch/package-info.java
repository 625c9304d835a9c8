/** Runs a step on a GPU: picks one of its kernels by shape and strides, and lays out the launch. */
@NullMarked
package org.einsum4j.internal.cuda.launch;

import org.jspecify.annotations.NullMarked;
