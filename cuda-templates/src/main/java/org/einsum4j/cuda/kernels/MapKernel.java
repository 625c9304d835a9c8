package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.kernels.Output.Write;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/** A step with no sum. Each thread reads for several outputs before it writes any. */
final class MapKernel {
  static final int THREADS = 256;

  private MapKernel() {}

  static void write(Entry entry, Operation operation, int depth) {
    Code code = entry.code();
    int span = THREADS * Output.BATCH;
    entry.fact("span", span);
    Loops kept = new Loops(entry, "kept", depth);
    Value start = code.block().timesPlus(code.integer(span), code.thread());
    List<Value> wanted = new ArrayList<>();
    List<Value> indices = new ArrayList<>();
    Value size = kept.size();
    for (int n = 0; n < Output.BATCH; n++) {
      Value index = start.plus(n * THREADS);
      wanted.add(index.isBelow(size));
      indices.add(wanted.get(n).select(index, code.integer(0)));
    }
    List<Offsets> offsets = kept.offsets(indices, operation.sides());
    Inputs inputs = Inputs.of(entry, operation);
    List<List<Element>> factors = offsets.stream().map(inputs::read).toList();
    List<Write> writes = new ArrayList<>();
    for (int n = 0; n < Output.BATCH; n++) {
      writes.add(
          new Write(wanted.get(n), offsets.get(n).in(Side.RESULT), inputs.product(factors.get(n))));
    }
    Output.write(entry, operation, writes);
  }
}
