/** Writes Java. This is the only user of JavaPoet. */
@NullMarked
package org.einsum4j.processor.source;

import org.jspecify.annotations.NullMarked;
