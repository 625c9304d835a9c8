/** One step of a plan, bound to a call, in the form that either device runs. */
@NullMarked
package org.einsum4j.internal.loops;

import org.jspecify.annotations.NullMarked;
