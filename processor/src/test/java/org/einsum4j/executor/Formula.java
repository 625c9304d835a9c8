package org.einsum4j.executor;

/** One thread's result of an instruction, from up to three source registers. */
interface Formula {
  long apply(long a, long b, long c);
}
