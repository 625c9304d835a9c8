package org.einsum4j.processor.plan;

import java.util.List;

/**
 * One order of contraction.
 *
 * @param steps in the order they run. The last writes the result, and is the one to apply the scale
 *     and to accumulate. Each other step writes an intermediate, which exactly one later step
 *     reads.
 */
public record Order(List<Step> steps, Cost cost) {}
