/** What tensors and calls use of a GPU: copies of any view, and the memory that one call needs. */
@NullMarked
package org.einsum4j.internal.cuda.transfer;

import org.jspecify.annotations.NullMarked;
