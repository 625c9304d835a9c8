/** Reads declarations from the compiler, reports their mistakes, and derives gradients. */
@NullMarked
package org.einsum4j.processor.reading;

import org.jspecify.annotations.NullMarked;
