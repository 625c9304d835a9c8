package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Address.Space;
import org.einsum4j.cuda.ptx.Entry;

/**
 * The operands of a kernel that reads them straight into registers.
 *
 * @param origins where each operand's offsets count from
 */
record Inputs(Operation operation, List<Address> origins) {

  /** Not read-only, since a map's operand may be its result. */
  static Inputs of(Entry entry, Operation operation) {
    return new Inputs(
        operation,
        operation.inputs().stream()
            .map(side -> entry.pointer(side.field(), Space.GLOBAL))
            .toList());
  }

  Inputs movedBy(Offsets offsets) {
    return new Inputs(
        operation, operation.inputs().stream().map(side -> address(side, offsets)).toList());
  }

  /** One element of each operand, in the type of the arithmetic. */
  List<Element> read(Offsets offsets) {
    List<Element> factors = new ArrayList<>();
    for (Side side : operation.inputs()) {
      Format format = operation.format(side);
      factors.add(format.convert(format.load(address(side, offsets)), operation.result()));
    }
    return factors;
  }

  /** The product of what {@link #read} gave. */
  Element product(List<Element> factors) {
    return factors.stream().reduce(operation.semiring()::multiply).orElseThrow();
  }

  private Address address(Side side, Offsets offsets) {
    return origins.get(side.index).at(offsets.in(side), operation.format(side).bytes());
  }
}
