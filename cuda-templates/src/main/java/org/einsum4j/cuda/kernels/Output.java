package org.einsum4j.cuda.kernels;

import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.algebra.Semiring;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Address.Space;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/** How every kernel ends: it scales, joins the old values and stores, as the launch asks. */
final class Output {
  /** How many writes to hand over together, so that their loads of old values overlap. */
  static final int BATCH = 4;

  /**
   * One element of the result.
   *
   * @param wanted whether to store it. Its offset must be safe to read even if not.
   * @param value registers that may be changed
   */
  record Write(Value wanted, Value offset, Element value) {}

  private Output() {}

  static void write(Entry entry, Operation operation, List<Write> writes) {
    Code code = entry.code();
    Semiring semiring = operation.semiring();
    Format format = operation.result();
    Address result = entry.pointer(Side.RESULT.field(), Space.GLOBAL);
    List<Address> places =
        writes.stream().map(write -> result.at(write.offset(), format.bytes())).toList();
    if (semiring == Semiring.SUM_PRODUCT) {
      code.when(
          entry.flag("scaled"),
          () -> {
            Element scale = scale(entry, format);
            writes.forEach(write -> write.value().set(semiring.multiply(write.value(), scale)));
          });
    }
    code.when(
        entry.flag("accumulate"),
        () -> {
          List<Element> old = places.stream().map(format::load).toList();
          for (int n = 0; n < writes.size(); n++) {
            Element value = writes.get(n).value();
            value.set(semiring.add(old.get(n), value));
          }
        });
    for (int n = 0; n < writes.size(); n++) {
      Address place = places.get(n);
      Write write = writes.get(n);
      code.guarded(write.wanted(), () -> format.store(place, List.of(write.value())));
    }
  }

  /** Each part is in a word of its own. */
  private static Element scale(Entry entry, Format format) {
    Address field = entry.field("scale", 2);
    Value real = field.load(format.type());
    return new Element(
        format.isComplex()
            ? List.of(real, field.plus(Long.BYTES).load(format.type()))
            : List.of(real));
  }
}
