package org.einsum4j.internal.cpu.simd;

import org.einsum4j.internal.cpu.kernel.Tiles;

/** Covers a block with tiles whose sums stay in vector registers for the whole depth. */
abstract class RegisterTiles extends Tiles {
  /** Six rows of four vectors need 32 registers. With 16, a row has two. */
  private static final int VECTORS =
      SimdKernels.VECTOR_BYTES == 64 || "aarch64".equals(System.getProperty("os.arch")) ? 4 : 2;

  /** Narrow tiles wait on their loads, so they take longer than their share. */
  private static final double[] CYCLES_BY_VECTORS = {0, 0.8, 1.25, 1.6, 2};

  /** In taller blocks a few wasted rows cost less than compiling the short tiles would. */
  private static final int FEW_ROWS = 64;

  private final int tallRows;
  private final int shortRows;

  RegisterTiles(int lanes, int parts, double effort) {
    super(
        lanes,
        VECTORS * lanes,
        lanes * Float.BYTES == SimdKernels.VECTOR_BYTES ? 1024 : 768,
        effort);
    tallRows = 6 / parts;
    shortRows = 4 / parts;
  }

  @Override
  public final double cycles(int width) {
    return effort * CYCLES_BY_VECTORS[(width - 1) / lanes + 1];
  }

  @Override
  public void multiply() {
    if (byPanel) {
      for (int panel = 0; panel < panels; panel++) {
        cover(panel, panel + 1);
      }
    } else {
      cover(0, panels);
    }
  }

  private void cover(int fromPanel, int toPanel) {
    for (int row = 0; row < rows; ) {
      int left = rows - row;
      boolean tall =
          rows >= FEW_ROWS || left > 2 * shortRows || (left > shortRows && left <= tallRows);
      for (int panel = fromPanel; panel < toPanel; panel++) {
        if (tall) {
          tallTile(row, panel);
        } else {
          shortTile(row, panel);
        }
      }
      row += tall ? tallRows : shortRows;
    }
  }

  abstract void tallTile(int row, int panel);

  abstract void shortTile(int row, int panel);
}
