/** Chooses orders of contraction, as steps of one or two operands. */
@NullMarked
package org.einsum4j.processor.plan;

import org.jspecify.annotations.NullMarked;
