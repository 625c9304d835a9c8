package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.kernels.Output.Write;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Address.Space;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/**
 * A permutation. A block reads a tile along its columns and writes it along its rows, so that both
 * are coalesced. The launch gives the tile's shape, to suit short axes. No side is longer than the
 * block, so a thread keeps to one column as it reads and to one row as it writes.
 */
final class TranspositionKernel {
  static final int THREADS = 256;

  /** A tile has a whole number of batches for each thread. */
  private static final int SMALLEST_TILE = THREADS * Output.BATCH;

  /** Small enough that several blocks fit a multiprocessor. */
  private static final int TILE_BYTES = 16_384;

  /** Shared memory has 32 banks. */
  private static final int BANK_BITS = 5;

  private final Entry entry;
  private final Code code;
  private final Operation operation;
  private final Format format;
  private final Format staged;
  private final OffsetTable rows;
  private final OffsetTable columns;
  private final Address tile;
  private final Value rowBits;
  private final Value columnBits;
  private final Value height;
  private final Value width;

  TranspositionKernel(Entry entry, Operation operation) {
    this.entry = entry;
    this.code = entry.code();
    this.operation = operation;
    this.format = operation.format(Side.FIRST);
    this.staged = format.unpacked();
    int largest = TILE_BYTES / staged.bytes();
    entry.fact("smallestTile", SMALLEST_TILE);
    entry.fact("largestTile", largest);
    rows = new OffsetTable(entry, "rows", THREADS, Side.FIRST, Side.RESULT);
    columns = new OffsetTable(entry, "columns", THREADS, Side.FIRST, Side.RESULT);
    tile = entry.shared("tile", (largest + (largest >> BANK_BITS)) * staged.bytes());
    rowBits = entry.integer("rowBits");
    columnBits = entry.integer("columnBits");
    height = code.integer(1).shiftedLeft(rowBits);
    width = code.integer(1).shiftedLeft(columnBits);
  }

  void write() {
    TilePlace place = new TilePlace(entry, operation, rows, height, columns, width);
    code.barrier();
    readTile();
    code.barrier();
    writeTile(place);
  }

  private void readTile() {
    code.comment("read along the columns");
    Value thread = code.thread();
    Address origin =
        entry
            .pointer(Side.FIRST.field(), Space.READ_ONLY)
            .at(columns.offset(Side.FIRST, thread.and(width.plus(-1))), format.bytes());
    Value row = thread.shiftedRight(columnBits);
    Value rowStep = code.integer(THREADS).shiftedRight(columnBits);
    Address slot = tile.plus(padded(thread));
    Value slotStep = padded(code.integer(THREADS));
    code.repeat(
        () -> {
          // The second batch's loads start before the first's are waited for.
          List<Element> first = load(origin, row, rowStep);
          Value firstSlot = slot.base().copy();
          slot.base().addProduct(slotStep, code.integer(Output.BATCH));
          code.when(
              row.isBelow(height), () -> store(load(origin, row, rowStep), slot.base(), slotStep));
          store(first, firstSlot, slotStep);
          return row.isBelow(height);
        });
  }

  /** Loads a batch of elements, and moves the row on past them. */
  private List<Element> load(Address origin, Value row, Value step) {
    List<Element> elements = new ArrayList<>();
    for (int n = 0; n < Output.BATCH; n++) {
      elements.add(format.load(origin.at(rows.offset(Side.FIRST, row), format.bytes())));
      row.increase(step);
    }
    return elements;
  }

  /** Stores elements in the tile, and moves the slot's address on past them. */
  private void store(List<Element> elements, Value slot, Value step) {
    for (Element element : elements) {
      staged.store(new Address(Space.SHARED, slot, 0), List.of(element));
      slot.increase(step);
    }
  }

  private void writeTile(TilePlace place) {
    code.comment("write along the rows");
    Value thread = code.thread();
    Value row = thread.and(height.plus(-1));
    Value column = thread.shiftedRight(rowBits);
    Value step = code.integer(THREADS).shiftedRight(rowBits);
    Address rowStart = tile.plus(padded(row.shiftedLeft(columnBits)));
    code.repeat(
        () -> {
          List<Write> writes = new ArrayList<>();
          for (int n = 0; n < Output.BATCH; n++) {
            Element element = staged.load(rowStart.at(column, staged.bytes()));
            writes.add(place.write(row, column, format.convert(element, operation.result())));
            column.increase(step);
          }
          Output.write(entry, operation, writes);
          return column.isBelow(width);
        });
  }

  /**
   * Where an element lies in the tile, in bytes, by its number in row-major order. A spare slot
   * after each row, or after each 32 elements of shorter rows, spreads a column over the banks.
   */
  private Value padded(Value index) {
    Value spares = index.shiftedRight(columnBits.typed("max", code.integer(BANK_BITS)));
    return index.plus(spares).times(staged.bytes());
  }
}
