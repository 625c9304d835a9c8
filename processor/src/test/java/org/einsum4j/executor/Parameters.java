package org.einsum4j.executor;

/** A launch's one parameter, a struct that starts at address 0. */
final class Parameters implements Memory {
  private final long[] words;

  Parameters(long[] words) {
    this.words = words;
  }

  @Override
  public long load(long address, int bytes, int thread) {
    Memory.checkBounds("parameter", address, bytes, (long) words.length * Long.BYTES);
    return Memory.read(words, address);
  }

  @Override
  public void store(long address, int bytes, int thread, long value) {
    throw new Fault("a store to a kernel's parameter");
  }
}
