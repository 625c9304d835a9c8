package org.einsum4j.internal.cpu;

/** The generated loops of one step. {@link Sweep} runs them on one block at a time. */
@FunctionalInterface
public interface Nest {
  void run(Block block);
}
