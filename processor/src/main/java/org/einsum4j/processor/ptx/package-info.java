/** Chooses and fills the PTX templates for each step of a plan. */
@NullMarked
package org.einsum4j.processor.ptx;

import org.jspecify.annotations.NullMarked;
