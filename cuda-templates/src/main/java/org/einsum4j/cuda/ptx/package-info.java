/** A small typed builder of PTX text. */
@NullMarked
package org.einsum4j.cuda.ptx;

import org.jspecify.annotations.NullMarked;
