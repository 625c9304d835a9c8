/** A Spark job that spreads one contraction over a cluster. */
@NullMarked
package org.einsum4j.spark;

import org.jspecify.annotations.NullMarked;
