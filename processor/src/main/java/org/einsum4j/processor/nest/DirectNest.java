package org.einsum4j.processor.nest;

import java.util.List;
import org.einsum4j.processor.nest.Expression.Variable;

/**
 * A whole kernel as one fused nest on the caller's own arrays. Its guards pass on every call that
 * it does not suit.
 *
 * @param unrolled the labels that have no loop, since {@code sizes} fixes them
 * @param parameters the device, and then the method's own
 */
public record DirectNest(List<String> unrolled, List<Variable> parameters, List<Statement> body) {}
