package org.einsum4j.cuda.kernels;

import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/** The terms of one split of a sum. An unsplit sum is split 0. */
record Span(Value start, Value end) {

  static Span of(Entry entry, Value split, Loops summed) {
    Value length = entry.integer("span");
    Value start = split.times(length);
    return new Span(start, start.plus(length).atMost(summed.size()));
  }
}
