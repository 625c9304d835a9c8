package org.einsum4j.executor;

/** A state space. Its accesses are of 1, 2, 4 or 8 bytes, and already known to be aligned. */
interface Memory {
  /** The bytes at an address, in the low bits of the result. */
  long load(long address, int bytes, int thread);

  void store(long address, int bytes, int thread, long value);

  /** Reads little-endian storage. What lies above the access comes along. */
  static long read(long[] words, long offset) {
    return words[(int) (offset >>> 3)] >>> (offset * Byte.SIZE);
  }

  /** Writes little-endian storage. */
  static void write(long[] words, long offset, int bytes, long value) {
    int index = (int) (offset >>> 3);
    long mask = (-1L >>> (-bytes * Byte.SIZE)) << (offset * Byte.SIZE);
    words[index] = (words[index] & ~mask) | ((value << (offset * Byte.SIZE)) & mask);
  }

  static void checkBounds(String space, long offset, long bytes, long size) {
    if (offset < 0 || offset > size - bytes) {
      throw new Fault(
          "out of bounds: %d bytes at offset %d of %d in %s memory"
              .formatted(bytes, offset, size, space));
    }
  }
}
