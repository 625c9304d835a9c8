/** What a generated method calls: checks, placement, intermediates, aliasing and the result. */
@NullMarked
package org.einsum4j.internal.call;

import org.jspecify.annotations.NullMarked;
