package org.einsum4j.processor.plan;

import java.util.List;

/**
 * The ways to compute a formula. A call takes the order that costs least at its extents, and the
 * first of those that tie.
 *
 * @param steps each step of any order, once; a step's {@link Step#id} is its index here
 * @param orders at least one, the most often useful first
 */
public record Plan(List<Step> steps, List<Order> orders) {}
