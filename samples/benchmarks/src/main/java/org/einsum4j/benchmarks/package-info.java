/** The benchmarks, and {@link org.einsum4j.benchmarks.Suite}, which runs them and reports. */
@NullMarked
package org.einsum4j.benchmarks;

import org.jspecify.annotations.NullMarked;
