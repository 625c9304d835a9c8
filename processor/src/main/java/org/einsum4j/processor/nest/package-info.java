/** The loop IR: steps and direct nests as statements, with no name or line of text chosen yet. */
@NullMarked
package org.einsum4j.processor.nest;

import org.jspecify.annotations.NullMarked;
