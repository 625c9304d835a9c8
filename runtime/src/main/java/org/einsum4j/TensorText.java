package org.einsum4j;

/** Prints a tensor's elements in nested brackets, leaving out the middle of a large one. */
final class TensorText {
  /** The most elements printed. */
  private static final int BUDGET = 256;

  /** How many entries stand at each end of a shortened axis. */
  private static final int EDGE = 3;

  private final Tensor tensor;
  private final int[] shape;
  private final int[] index;
  private final boolean shortened;
  private final StringBuilder text = new StringBuilder();
  private int printed;

  private TensorText(Tensor tensor) {
    this.tensor = tensor;
    this.shape = tensor.shape();
    this.index = new int[shape.length];
    this.shortened = tensor.size() > BUDGET;
  }

  static String of(Tensor tensor) {
    if (tensor.size() == 0) {
      return "[]";
    }
    TensorText printer = new TensorText(tensor);
    printer.print(0);
    return printer.text.toString();
  }

  private void print(int axis) {
    if (axis == shape.length) {
      text.append(tensor.textAt(index));
      printed++;
      return;
    }
    String separator = axis == shape.length - 1 ? ", " : ",\n" + " ".repeat(axis + 1);
    text.append('[');
    for (int at = 0; at < shape[axis]; at++) {
      text.append(at == 0 ? "" : separator);
      if (printed == BUDGET) {
        text.append("...");
        break;
      }
      if (shortened && at == EDGE && shape[axis] > 2 * EDGE) {
        text.append("...").append(separator);
        at = shape[axis] - EDGE;
      }
      index[axis] = at;
      print(axis + 1);
    }
    text.append(']');
  }
}
