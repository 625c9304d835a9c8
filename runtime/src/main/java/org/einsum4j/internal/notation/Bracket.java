package org.einsum4j.internal.notation;

/**
 * Parentheses that fix the order of contraction: the operands from {@code first} to {@code last},
 * both included, become one before any of them meets another.
 */
public record Bracket(int first, int last) {}
