package org.einsum4j.cuda.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.einsum4j.cuda.ptx.Value;

/** One element in registers: a real number, or the real and imaginary parts of a complex one. */
public record Element(List<Value> parts) {

  static Element of(Value... parts) {
    return new Element(List.of(parts));
  }

  Value real() {
    return parts.get(0);
  }

  Value imaginary() {
    return parts.get(1);
  }

  boolean isComplex() {
    return parts.size() == 2;
  }

  public Element map(UnaryOperator<Value> operation) {
    List<Value> results = new ArrayList<>();
    for (Value part : parts) {
      results.add(operation.apply(part));
    }
    return new Element(results);
  }

  /** New registers with this value, which {@link #set} may then change. */
  public Element copy() {
    return map(Value::copy);
  }

  public void set(Element other) {
    for (int n = 0; n < parts.size(); n++) {
      parts.get(n).set(other.parts.get(n));
    }
  }
}
