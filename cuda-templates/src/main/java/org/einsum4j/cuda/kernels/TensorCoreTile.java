package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Type;
import org.einsum4j.cuda.ptx.Value;

/**
 * Ordinary sums of doubles, which a warp computes together on the tensor cores, in full precision.
 * A warp has one square of 16 by 16 from each band of rows and of columns.
 *
 * <p>The instruction fixes which lane holds which row, column and term of its matrices, but not
 * which of the panel's those stand for. They are chosen so that a lane loads two neighbouring lines
 * at once, without conflicts, and ends up with two rows of four neighbouring sums.
 */
final class TensorCoreTile implements Sums {
  private static final Format FORMAT = Format.DOUBLE;
  private static final int SQUARE = 16;
  private static final int WARP = 32;

  /** Two instructions take these terms: the even ones, and the odd ones. */
  private static final int TERMS = 8;

  private final Code code;
  private final Tile tile;
  private final int rowBands;
  private final int columnBands;

  /** The lane's place among the four that share its lines. */
  private final Value place;

  // In a band: the first of the two lines that the lane loads, and the first column of its sums.
  private final Value row;
  private final Value column;
  private final Value summedColumn;

  /** Row by row. */
  private final List<Value> sums = new ArrayList<>();

  TensorCoreTile(Code code, Tile tile) {
    this.code = code;
    this.tile = tile;
    rowBands = tile.threadRows() / 2;
    columnBands = tile.threadColumns() / 4;
    int warpsAcross = tile.columns() / columnBands / SQUARE;
    Value thread = code.thread();
    Value warp = thread.dividedBy(WARP);
    Value line = thread.modulo(WARP).dividedBy(4).times(2);
    Value left = warp.modulo(warpsAcross).times(SQUARE);
    place = thread.modulo(4);
    row = warp.dividedBy(warpsAcross).timesPlus(code.integer(SQUARE), line);
    column = left.plus(line);
    summedColumn = place.timesPlus(code.integer(4), left);
    for (int n = 0; n < tile.threadRows() * tile.threadColumns(); n++) {
      sums.add(code.constant(Type.F64, 0).copy());
    }
  }

  @Override
  public int bands() {
    return rowBands;
  }

  @Override
  public int bandHeight() {
    return tile.rows() / rowBands;
  }

  @Override
  public void multiply(Address rowPanel, Address columnPanel) {
    int leftPitch = Panel.pitch(FORMAT, tile.rows());
    int rightPitch = Panel.pitch(FORMAT, tile.columns());
    Address left = rowPanel.at(row, FORMAT.bytes()).at(place, 2 * leftPitch);
    Address right = columnPanel.at(column, FORMAT.bytes()).at(place, 2 * rightPitch);
    for (int first = 0; first < tile.depth(); first += TERMS) {
      for (int term = first; term < first + 2; term++) {
        addProducts(
            load(left.plus(term * leftPitch), tile.rows(), rowBands),
            load(right.plus(term * rightPitch), tile.columns(), columnBands));
      }
    }
  }

  /** Two lines from each band. */
  private static List<Value> load(Address start, int lines, int bands) {
    List<Value> values = new ArrayList<>();
    for (int band = 0; band < bands; band++) {
      for (Element element : FORMAT.load(start.plus(band * lines / bands * FORMAT.bytes()), 2)) {
        values.addAll(element.parts());
      }
    }
    return values;
  }

  private void addProducts(List<Value> lefts, List<Value> rights) {
    for (int upper = 0; upper < lefts.size(); upper += 2) {
      for (int right = 0; right < rights.size(); right++) {
        // One instruction has the even columns of a square, and the next the odd ones.
        int near = right / 2 * 4 + right % 2;
        code.addMatrixProduct(
            List.of(
                sum(upper, near),
                sum(upper, near + 2),
                sum(upper + 1, near),
                sum(upper + 1, near + 2)),
            lefts.subList(upper, upper + 2),
            rights.get(right));
      }
    }
  }

  private Value sum(int ownRow, int ownColumn) {
    return sums.get(ownRow * tile.threadColumns() + ownColumn);
  }

  @Override
  public void storeBand(int band, Address stage) {
    int pitch = Panel.pitch(FORMAT, tile.columns());
    Address corner = stage.at(row, pitch).at(summedColumn, FORMAT.bytes());
    for (int down = 0; down < 2; down++) {
      for (int own = 0; own < tile.threadColumns(); own += 2) {
        int across = own / 4 * tile.columns() / columnBands + own % 4;
        code.store(
            corner.plus(down * pitch + across * FORMAT.bytes()),
            Type.F64.suffix(),
            List.of(sum(2 * band + down, own), sum(2 * band + down, own + 1)));
      }
    }
  }
}
