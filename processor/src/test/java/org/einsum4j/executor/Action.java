package org.einsum4j.executor;

/** What an instruction does to the registers and memory of a warp. */
interface Action {
  /** Runs it for the lanes whose bits are set. */
  void run(Warp warp, int lanes);
}
