/** The CUDA driver, the GPUs behind it and their memory, and the estimate of when one pays. */
@NullMarked
package org.einsum4j.internal.cuda;

import org.jspecify.annotations.NullMarked;
