/** Element types and strided views. */
@NullMarked
package org.einsum4j.internal.memory;

import org.jspecify.annotations.NullMarked;
