/** The innermost operations for each type and semiring, and their forms without SIMD. */
@NullMarked
package org.einsum4j.internal.cpu.kernel;

import org.jspecify.annotations.NullMarked;
