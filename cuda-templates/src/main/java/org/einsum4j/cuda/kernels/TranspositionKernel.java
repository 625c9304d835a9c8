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
 * are coalesced. The launch gives the tile's shape, from 4x512 to 512x4, to suit short axes.
 */
final class TranspositionKernel {
  static final int THREADS = 256;

  private static final int TILE_BITS = 11;
  private static final int ELEMENTS = 1 << TILE_BITS;
  private static final int LONGEST_SIDE_BITS = 9;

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
  private final Value columnBits;
  private final Value paddingBits;

  TranspositionKernel(Entry entry, Operation operation) {
    this.entry = entry;
    this.code = entry.code();
    this.operation = operation;
    this.format = operation.format(Side.FIRST);
    this.staged = format.unpacked();
    entry.fact("tileBits", TILE_BITS);
    entry.fact("longestSideBits", LONGEST_SIDE_BITS);
    rows = new OffsetTable(entry, "rows", 1 << LONGEST_SIDE_BITS, Side.FIRST, Side.RESULT);
    columns = new OffsetTable(entry, "columns", 1 << LONGEST_SIDE_BITS, Side.FIRST, Side.RESULT);
    tile = entry.shared("tile", (ELEMENTS + (ELEMENTS >> BANK_BITS)) * staged.bytes());
    columnBits = entry.integer("columnBits");
    paddingBits = columnBits.typed("max", code.integer(BANK_BITS));
  }

  void write() {
    Value rowBits = code.integer(TILE_BITS).minus(columnBits);
    Value height = code.integer(1).shiftedLeft(rowBits);
    Value width = code.integer(1).shiftedLeft(columnBits);
    TilePlace place = new TilePlace(entry, operation, rows, height, columns, width);
    code.barrier();
    readTile(entry.pointer(Side.FIRST.field(), Space.READ_ONLY), width.plus(-1));
    code.barrier();
    writeTile(place, rowBits, height.plus(-1));
  }

  private void readTile(Address origin, Value columnMask) {
    code.comment("read along the columns");
    Value thread = code.thread();
    List<Value> indices = new ArrayList<>();
    List<Element> elements = new ArrayList<>();
    for (int first = 0; first < ELEMENTS; first += THREADS) {
      Value index = thread.plus(first);
      Value inRows = rows.offset(Side.FIRST, index.shiftedRight(columnBits));
      Value offset = inRows.plus(columns.offset(Side.FIRST, index.and(columnMask)));
      indices.add(index);
      elements.add(format.load(origin.at(offset, format.bytes())));
    }
    for (int n = 0; n < elements.size(); n++) {
      staged.store(slot(indices.get(n)), List.of(elements.get(n)));
    }
  }

  private void writeTile(TilePlace place, Value rowBits, Value rowMask) {
    code.comment("write along the rows");
    code.count(
        ELEMENTS,
        THREADS * Output.BATCH,
        first -> {
          Value start = first.plus(code.thread());
          List<Write> writes = new ArrayList<>();
          for (int n = 0; n < Output.BATCH; n++) {
            Value index = start.plus(n * THREADS);
            Value row = index.and(rowMask);
            Value column = index.shiftedRight(rowBits);
            Element element = staged.load(slot(row.shiftedLeft(columnBits).plus(column)));
            writes.add(place.write(row, column, format.convert(element, operation.result())));
          }
          Output.write(entry, operation, writes);
        });
  }

  /** A spare slot after each row, or each 32 elements, spreads a column over the banks. */
  private Address slot(Value index) {
    return tile.at(index.plus(index.shiftedRight(paddingBits)), staged.bytes());
  }
}
