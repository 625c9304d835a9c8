package org.einsum4j.processor.model;

/**
 * What makes a kernel a gradient.
 *
 * @param of the name of the method that is differentiated
 * @param wrt gives the result its shape, and is bound but never read. Where it broadcasts, the
 *     result's stride is 0 and that loop is summed, though its label is in the formula's output.
 * @param ofAddend whether {@code wrt} is the addend. The formula is then {@code ...->...} on the
 *     result's gradient, and that ellipsis is all of its axes, not the ellipsis of the signature.
 */
public record Derivative(String of, Parameter wrt, boolean ofAddend) {}
