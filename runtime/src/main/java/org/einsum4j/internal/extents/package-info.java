/** Binds an equation's labels to the extents and strides of one call's arguments. */
@NullMarked
package org.einsum4j.internal.extents;

import org.jspecify.annotations.NullMarked;
