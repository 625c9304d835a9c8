package org.einsum4j.processor.nest;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.einsum4j.internal.notation.Axis;
import org.einsum4j.internal.notation.Subscript;
import org.einsum4j.processor.model.Derivative;
import org.einsum4j.processor.model.Kernel;
import org.einsum4j.processor.model.Parameter;
import org.einsum4j.processor.model.Signature;
import org.einsum4j.processor.model.ValueType;

/**
 * The axes that a direct nest expects, with a label for each axis of an ellipsis. An ellipsis has
 * the axes that the ranks of nested arrays give it, and otherwise none.
 *
 * @param exact of each parameter that settles extents
 * @param output of the equation
 * @param result of what the kernel writes, which in a gradient is like an operand
 */
record Axes(Map<Parameter, List<Axis>> exact, List<Axis> output, List<Axis> result) {

  /** Absent where no direct nest could take a call. */
  static Optional<Axes> of(Kernel kernel) {
    Signature signature = kernel.signature();
    Subscript output = signature.notation().output();
    Derivative derivative = kernel.derivative();
    Parameter wrt = derivative == null || derivative.ofAddend() ? null : derivative.wrt();
    Map<Parameter, Subscript> subscripts = new LinkedHashMap<>();
    for (Parameter operand : signature.operands()) {
      subscripts.put(operand, signature.notation().inputs().get(subscripts.size()));
    }
    if (signature.result() != null) {
      subscripts.put(signature.result(), output);
    }
    Map<Parameter, ValueType> ranked = new LinkedHashMap<>();
    subscripts.keySet().forEach(each -> ranked.put(each, each.type()));
    if (wrt != null && isTensor(wrt.type())) {
      ranked.put(wrt, kernel.result());
    }
    int widest = derivative == null ? spanned(output, kernel.result(), 0) : 0;
    for (Parameter each : subscripts.keySet()) {
      widest = Math.max(widest, spanned(subscripts.get(each), ranked.get(each), 0));
    }
    Map<Parameter, List<Axis>> exact = new LinkedHashMap<>();
    for (Parameter each : subscripts.keySet()) {
      Subscript subscript = subscripts.get(each);
      exact.put(each, expand(subscript, spanned(subscript, ranked.get(each), widest)));
    }
    List<Axis> expanded = expand(output, widest);
    Axes axes = new Axes(exact, expanded, wrt == null ? expanded : exact.get(wrt));
    return axes.fit(kernel) ? Optional.of(axes) : Optional.empty();
  }

  private static int spanned(Subscript subscript, ValueType type, int ofTensor) {
    if (!subscript.hasEllipsis()) {
      return 0;
    }
    return isTensor(type) ? ofTensor : type.dimensions() - subscript.fixedRank();
  }

  private static List<Axis> expand(Subscript subscript, int spanned) {
    List<Axis> axes = new ArrayList<>();
    for (Axis axis : subscript.axes()) {
      if (axis.isEllipsis()) {
        IntStream.range(0, spanned).forEach(n -> axes.add(Axis.of(Axis.ELLIPSIS + (spanned - n))));
      } else {
        axes.add(axis);
      }
    }
    return axes;
  }

  private boolean fit(Kernel kernel) {
    Parameter addend = kernel.signature().addend();
    Parameter given = kernel.signature().result();
    Stream<Axis> inputs =
        kernel.signature().operands().stream().flatMap(each -> exact.get(each).stream());
    List<String> held = labels(inputs.toList());
    boolean ofAddend = kernel.derivative() != null && kernel.derivative().ofAddend();
    // A label that a group repeats could overflow an int before any guard has seen it.
    return all().allMatch(axis -> Set.copyOf(axis.labels()).size() == axis.labels().size())
        && labels().stream()
            .allMatch(label -> held.contains(label) || !label.startsWith(Axis.ELLIPSIS))
        && (given == null || exact.get(given).equals(output))
        && (addend == null || addend.type().dimensions() <= output.size())
        && (isTensor(kernel.result())
            || (ofAddend
                ? kernel.result().dimensions() <= output.size()
                : kernel.result().dimensions() == result.size()));
  }

  /** Every label once, those of the result first. */
  List<String> labels() {
    return labels(all().toList());
  }

  static List<String> labels(List<Axis> axes) {
    return new Subscript(axes).distinctLabels();
  }

  boolean resultHasDiagonal() {
    return new Subscript(result).hasDiagonal();
  }

  static boolean isTensor(ValueType type) {
    return type.form() == ValueType.Form.TENSOR;
  }

  private Stream<Axis> all() {
    return Stream.concat(Stream.of(result, output), exact.values().stream()).flatMap(List::stream);
  }
}
