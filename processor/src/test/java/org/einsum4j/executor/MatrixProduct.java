package org.einsum4j.executor;

/**
 * {@code mma.sync.aligned.m16n8k4} of doubles. Lane {@code 4g + t} holds rows g and g + 8 of the
 * left's column t, column g of the right's row t, and columns 2t and 2t + 1 of those rows of sums.
 * The components are registers.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record MatrixProduct(int[] results, int[] left, int right, int[] addends) implements Action {
  static final String OPCODE = "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64";

  @Override
  public void run(Warp warp, int lanes) {
    if (lanes != -1) {
      throw new Fault("divergent matrix product: only lanes %08x arrive".formatted(lanes));
    }
    long[][] sums = new long[results.length][Warp.SIZE];
    for (int own = 0; own < results.length; own++) {
      for (int lane = 0; lane < Warp.SIZE; lane++) {
        int column = lane % 4 * 2 + own % 2;
        double sum = value(warp, addends[own], lane);
        for (int term = 0; term < 4; term++) {
          double factor = value(warp, left[own / 2], lane / 4 * 4 + term);
          sum = Math.fma(factor, value(warp, right, 4 * column + term), sum);
        }
        sums[own][lane] = Double.doubleToRawLongBits(sum);
      }
    }
    for (int own = 0; own < results.length; own++) {
      System.arraycopy(sums[own], 0, warp.registers, results[own] * Warp.SIZE, Warp.SIZE);
    }
  }

  private static double value(Warp warp, int register, int lane) {
    return Double.longBitsToDouble(warp.get(register, lane));
  }
}
