package org.einsum4j.internal.cpu.kernel;

/**
 * One thread's multiplier of cache-sized blocks: {@code C = A B}, or {@code C += A B}. The caller
 * describes the block in the fields, and changes only those that differ for the next one. All
 * positions count elements.
 *
 * <p>A's rows lie anywhere, and are contiguous along the depth, unless there is an {@link #aStep}.
 * B and C are cut into panels of columns, and are contiguous along those.
 */
public abstract class Tiles {
  /** How many rows past the last a tile may cover. Both tables repeat the last row for them. */
  public static final int SPARE_ROWS = 5;

  private static final int[] NONE = {};

  public Object a = this;
  public Object b = this;
  public Object c = this;
  public int aAt;
  public int bAt;
  public int cAt;

  /**
   * If not 0, A's stride along the depth. Its rows are then neighbours, and the spare ones are read
   * too. Only for tiles that {@link #takeStep}.
   */
  public int aStep;

  /**
   * Whether the block is laid out so that offsets are constants. A has a step, or else rows that
   * are {@link #leanStep} apart, the spare ones included. B is packed in panels of whole vectors: a
   * last one that overlaps its neighbour in C has a place of its own.
   */
  public boolean lean;

  public int depth;
  public boolean accumulate;

  /** Whether to finish a panel for all rows, rather than some rows for all panels. */
  public boolean byPanel;

  public int rows;

  /** Where each row starts, from {@link #aAt} and {@link #cAt}. */
  public int[] aRows = NONE;

  public int[] cRows = NONE;

  public int panels;

  /** Where each panel starts, from {@link #bAt} and from the start of a row of C. */
  public int[] bPanels = NONE;

  public int[] cPanels = NONE;

  /** Each panel's columns, from {@link #lanes} to {@link #widest}. */
  public int[] widths = NONE;

  /** Each panel's stride along the depth of B. */
  public int[] bSteps = NONE;

  /** The elements in a vector. */
  public final int lanes;

  public final int widest;

  /** The depth of block that suits these tiles. */
  public final int deepest;

  /** How much longer a term takes than one real multiply-add. */
  public final double effort;

  protected Tiles(int lanes, int widest, int deepest, double effort) {
    this.lanes = lanes;
    this.widest = widest;
    this.deepest = deepest;
    this.effort = effort;
  }

  public final void reserveRows(int most) {
    aRows = new int[most + SPARE_ROWS];
    cRows = new int[most + SPARE_ROWS];
  }

  /** Completes the tables of rows. */
  public final void repeatLastRow() {
    for (int row = rows; row < rows + SPARE_ROWS; row++) {
      aRows[row] = aRows[rows - 1];
      cRows[row] = cRows[rows - 1];
    }
  }

  public final void reservePanels(int most) {
    bPanels = new int[most];
    cPanels = new int[most];
    widths = new int[most];
    bSteps = new int[most];
  }

  public final void addPanel(int width, int bPanel, int bStep, int cPanel) {
    widths[panels] = width;
    bPanels[panels] = bPanel;
    bSteps[panels] = bStep;
    cPanels[panels++] = cPanel;
  }

  public boolean takeStep() {
    return false;
  }

  /** From one row of A to the next in a {@link #lean} block, or 0 if those gain nothing. */
  public int leanStep() {
    return 0;
  }

  /** Rough cycles for one term in each column of a panel of that width, in one row. */
  public abstract double cycles(int width);

  public abstract void multiply();
}
