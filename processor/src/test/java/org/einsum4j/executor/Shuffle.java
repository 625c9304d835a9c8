package org.einsum4j.executor;

/**
 * {@code shfl.sync}. Its operands are registers, in the instruction's order.
 *
 * @param inRange a predicate for whether the source lane was valid, or {@link Instruction#NONE}
 * @param limits the clamp in bits 0 to 4, and the segment mask in bits 8 to 12
 */
record Shuffle(Mode mode, int result, int inRange, int value, int operand, int limits, int members)
    implements Action {

  /** How the source lane follows from a lane and the operand. */
  enum Mode {
    UP,
    DOWN,
    BFLY,
    IDX
  }

  /** The lanes that must have arrived, as the first of the active ones names them. */
  int awaited(Warp warp, int lanes) {
    return (int) warp.get(members, Integer.numberOfTrailingZeros(lanes));
  }

  @Override
  public void run(Warp warp, int lanes) {
    long[] before = new long[Warp.SIZE];
    System.arraycopy(warp.registers, value * Warp.SIZE, before, 0, Warp.SIZE);
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int source = source(lane, (int) warp.get(operand, lane) & 31, (int) warp.get(limits, lane));
      int from = source < 0 ? lane : source;
      int named = (int) warp.get(members, lane);
      int needed = (1 << lane) | (1 << from);
      if ((named & ~lanes) != 0 || (needed & ~named) != 0) {
        throw new Fault(
            "divergent shuffle: lane %d reads lane %d, with members %08x and active lanes %08x"
                .formatted(lane, from, named, lanes));
      }
      warp.registers[result * Warp.SIZE + lane] = before[from];
      if (inRange != Instruction.NONE) {
        warp.registers[inRange * Warp.SIZE + lane] = source < 0 ? 0 : 1;
      }
    }
  }

  /** The lane to read, or a negative number where it is outside the segment. */
  private int source(int lane, int step, int limit) {
    int segment = (limit >> 8) & 31;
    int first = lane & segment;
    int bound = first | (limit & 31 & ~segment);
    int source =
        switch (mode) {
          case UP -> lane - step;
          case DOWN -> lane + step;
          case BFLY -> lane ^ step;
          case IDX -> first | (step & ~segment);
        };
    return (mode == Mode.UP ? source >= bound : source <= bound) ? source : -1;
  }
}
