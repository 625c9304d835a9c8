/** The annotation processor: its rounds, its options and the files it writes. */
@NullMarked
package org.einsum4j.processor;

import org.jspecify.annotations.NullMarked;
