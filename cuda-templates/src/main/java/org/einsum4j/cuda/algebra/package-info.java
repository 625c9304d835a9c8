/** Element types and semirings, as PTX instructions. */
@NullMarked
package org.einsum4j.cuda.algebra;

import org.jspecify.annotations.NullMarked;
