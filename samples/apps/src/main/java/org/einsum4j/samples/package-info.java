/** Small applications. Each has its own {@code main}, and checks its answer against plain Java. */
@NullMarked
package org.einsum4j.samples;

import org.jspecify.annotations.NullMarked;
