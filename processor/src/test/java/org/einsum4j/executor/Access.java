package org.einsum4j.executor;

/**
 * A load or a store, of one value or a vector.
 *
 * @param values the registers loaded or stored
 * @param base the register that, taken as {@code baseType} and with the offset, gives the address
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
record Access(
    boolean isStore, Space space, Type type, int[] values, int base, Type baseType, long offset)
    implements Action {

  /** The state spaces. */
  enum Space {
    PARAM,
    SHARED,
    GLOBAL
  }

  @Override
  public void run(Warp warp, int lanes) {
    Memory memory = warp.memory(space);
    long[] file = warp.registers;
    int bytes = type.bits / Byte.SIZE;
    int alignment = bytes * values.length;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int thread = warp.firstThread + lane;
      long address = baseType.extend(file[base * Warp.SIZE + lane] + offset);
      if ((address & (alignment - 1)) != 0) {
        throw new Fault("misaligned access of %d bytes at 0x%x".formatted(alignment, address));
      }
      for (int value : values) {
        if (isStore) {
          memory.store(address, bytes, thread, file[value * Warp.SIZE + lane]);
        } else {
          file[value * Warp.SIZE + lane] = type.extend(memory.load(address, bytes, thread));
        }
        address += bytes;
      }
    }
  }
}
