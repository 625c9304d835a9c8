/** Parses and prints equations, for the public {@code Equation} and for the processor. */
@NullMarked
package org.einsum4j.internal.notation;

import org.jspecify.annotations.NullMarked;
