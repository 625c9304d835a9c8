package org.einsum4j.processor.model;

import org.einsum4j.internal.notation.Subscript;

/**
 * An operand of a {@link Formula}, and how it is read.
 *
 * @param conjugate never set for real elements
 */
public record Factor(
    Parameter parameter, Subscript subscript, boolean conjugate, boolean unsigned) {}
