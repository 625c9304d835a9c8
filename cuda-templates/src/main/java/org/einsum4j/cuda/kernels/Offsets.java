package org.einsum4j.cuda.kernels;

import java.util.List;
import org.einsum4j.cuda.ptx.Value;

/** For each of some sides, an offset in elements. */
record Offsets(List<Side> sides, List<Value> values) {
  static final Offsets NONE = new Offsets(List.of(), List.of());

  Value in(Side side) {
    return values.get(sides.indexOf(side));
  }

  /** The offset of one side, if that is among these. */
  Offsets only(Side side) {
    return sides.contains(side) ? new Offsets(List.of(side), List.of(in(side))) : NONE;
  }
}
