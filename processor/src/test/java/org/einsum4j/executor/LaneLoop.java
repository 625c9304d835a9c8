package org.einsum4j.executor;

/** Applies a formula in each active lane. {@link LaneLoops} makes the instances. */
final class LaneLoop implements Action {
  private final Formula formula;
  private final int result;
  private final int a;
  private final int b;
  private final int c;

  LaneLoop(Formula formula, int result, int[] sources) {
    this.formula = formula;
    this.result = result * Warp.SIZE;
    this.a = sources[0] * Warp.SIZE;
    this.b = sources[1 % sources.length] * Warp.SIZE;
    this.c = sources[2 % sources.length] * Warp.SIZE;
  }

  @Override
  public void run(Warp warp, int lanes) {
    long[] file = warp.registers;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      file[result + lane] = formula.apply(file[a + lane], file[b + lane], file[c + lane]);
    }
  }
}
