/** A checked declaration, as records that know nothing of the compiler. */
@NullMarked
package org.einsum4j.processor.model;

import org.jspecify.annotations.NullMarked;
