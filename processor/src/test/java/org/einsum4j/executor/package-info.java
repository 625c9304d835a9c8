/**
 * Runs PTX text on the CPU, so that tests can check kernels without a GPU. It is stricter than
 * hardware: whatever the PTX specification leaves undefined is a {@link
 * org.einsum4j.executor.Fault}.
 *
 * <p>To add an instruction, give its value in {@code Integers}, {@code Floats}, {@code Comparisons}
 * or {@code Conversions}, and make nvcc emit it in {@code anchors.cu}.
 */
@NullMarked
package org.einsum4j.executor;

import org.jspecify.annotations.NullMarked;
