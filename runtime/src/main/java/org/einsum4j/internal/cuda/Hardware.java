package org.einsum4j.internal.cuda;

/**
 * What a GPU says of itself.
 *
 * @param memory its capacity in bytes
 * @param doubleSlowdown how many times slower double arithmetic is than float
 * @param capability the major number of its compute capability
 */
public record Hardware(
    String name, int multiprocessors, long memory, int doubleSlowdown, int capability) {}
