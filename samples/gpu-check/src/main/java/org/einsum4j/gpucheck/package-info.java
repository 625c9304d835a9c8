/**
 * Checks einsum4j on a GPU: compares its results with the CPU's, then times it beside PyTorch.
 *
 * <p>A tensor parameter of a kernel here is named after its axes, which is how the check makes its
 * arguments: a letter is an extent that varies, a digit is that extent, and an underscore ends
 * them.
 */
@NullMarked
package org.einsum4j.gpucheck;

import org.jspecify.annotations.NullMarked;
