package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.algebra.Semiring;
import org.einsum4j.cuda.algebra.Sum;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Value;

/**
 * Sums that each thread computes by itself, in any semiring. The block's rows are cut into bands,
 * and so are its columns. A thread has one vector's width of each band, so a warp reads shared
 * memory without conflicts.
 */
final class RegisterTile implements Sums {
  /**
   * The rows or the columns.
   *
   * @param width how many neighbouring lines of each band a thread has
   * @param first the thread's first line in a band
   */
  private record Lines(int total, int bands, int width, Value first) {

    static Lines of(Format format, int total, int perThread, Value thread) {
      int width = Math.min(format.vectorLength(), perThread);
      return new Lines(total, perThread / width, width, thread.times(width));
    }

    int bandLength() {
      return total / bands;
    }
  }

  private final Code code;
  private final Format format;
  private final Tile tile;
  private final int unrolled;
  private final Lines rows;
  private final Lines columns;

  /** Row by row. */
  private final List<Sum> sums = new ArrayList<>();

  RegisterTile(Code code, Operation operation, Tile tile) {
    this.code = code;
    this.format = operation.result();
    this.tile = tile;
    // Unrolling lets the next term's loads start early. The assembler does it only for short loops,
    // so the largest tile is written out where a product is one instruction.
    unrolled = tile.isLargest() && operation.semiring() == Semiring.SUM_PRODUCT ? tile.depth() : 1;
    // Each four lanes form a square. Their vector loads then pair up, and cost half as much.
    Value thread = code.thread();
    int across = tile.columns() / tile.threadColumns();
    Value row = thread.dividedBy(2 * across).timesPlus(code.integer(2), thread.modulo(2));
    rows = Lines.of(format, tile.rows(), tile.threadRows(), row);
    columns =
        Lines.of(format, tile.columns(), tile.threadColumns(), thread.dividedBy(2).modulo(across));
    Element zero = operation.semiring().zero(code, format);
    for (int n = 0; n < tile.threadRows() * tile.threadColumns(); n++) {
      sums.add(operation.semiring().sumFrom(zero));
    }
  }

  @Override
  public int bands() {
    return rows.bands();
  }

  @Override
  public int bandHeight() {
    return rows.bandLength();
  }

  @Override
  public void multiply(Address rowPanel, Address columnPanel) {
    Address left = rowPanel.at(rows.first(), format.bytes());
    Address right = columnPanel.at(columns.first(), format.bytes());
    int leftPitch = Panel.pitch(format, tile.rows());
    int rightPitch = Panel.pitch(format, tile.columns());
    code.count(
        tile.depth(),
        unrolled,
        first -> {
          Address leftTerms = left.at(first, leftPitch);
          Address rightTerms = right.at(first, rightPitch);
          for (int term = 0; term < unrolled; term++) {
            addProducts(
                load(leftTerms.plus(term * leftPitch), rows),
                load(rightTerms.plus(term * rightPitch), columns));
          }
        });
  }

  private void addProducts(List<Element> lefts, List<Element> rights) {
    for (int n = 0; n < sums.size(); n++) {
      sums.get(n).addProduct(lefts.get(n / rights.size()), rights.get(n % rights.size()));
    }
  }

  private List<Element> load(Address start, Lines lines) {
    List<Element> elements = new ArrayList<>();
    for (int band = 0; band < lines.bands(); band++) {
      elements.addAll(
          format.load(start.plus(band * lines.bandLength() * format.bytes()), lines.width()));
    }
    return elements;
  }

  @Override
  public void storeBand(int band, Address stage) {
    int pitch = Panel.pitch(format, tile.columns());
    Address corner = stage.at(rows.first(), pitch).at(columns.first(), format.bytes());
    for (int row = 0; row < rows.width(); row++) {
      for (int part = 0; part < columns.bands(); part++) {
        int first = (band * rows.width() + row) * tile.threadColumns() + part * columns.width();
        format.store(
            corner.plus(row * pitch + part * columns.bandLength() * format.bytes()),
            sums.subList(first, first + columns.width()).stream().map(Sum::total).toList());
      }
    }
  }
}
