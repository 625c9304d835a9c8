/**
 * Shows generated code and the rest of the runtime what tensors and devices hold, without adding a
 * public name to them.
 */
@NullMarked
package org.einsum4j.internal.access;

import org.jspecify.annotations.NullMarked;
