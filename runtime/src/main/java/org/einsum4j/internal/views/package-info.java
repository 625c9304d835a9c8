/** What tensors do whatever their element type: shapes, views, overlap, copies and printing. */
@NullMarked
package org.einsum4j.internal.views;

import org.jspecify.annotations.NullMarked;
