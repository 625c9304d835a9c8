/**
 * Compiles real kernels, and checks random ones against a plain reference that shares no code with
 * the compiler. Start from {@link org.einsum4j.harness.RandomKernels}.
 */
package org.einsum4j.harness;
