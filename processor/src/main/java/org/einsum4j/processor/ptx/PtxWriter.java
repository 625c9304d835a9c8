package org.einsum4j.processor.ptx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.algebra.Semiring;
import org.einsum4j.cuda.kernels.Operation;
import org.einsum4j.cuda.kernels.Template;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.notation.Axis;
import org.einsum4j.processor.model.Factor;
import org.einsum4j.processor.model.Formula;
import org.einsum4j.processor.model.Kernel;
import org.einsum4j.processor.plan.Role;
import org.einsum4j.processor.plan.Step;
import org.einsum4j.processor.plan.Value;

/** Gives the PTX of steps, and makes each distinct kernel once. */
public final class PtxWriter {
  private final Map<String, PtxModule> written = new HashMap<>();

  /** The modules of a step, for the runtime's {@code StepKernels}. Many steps get equal lists. */
  public List<PtxModule> modules(Kernel kernel, Step step) {
    List<PtxModule> modules = new ArrayList<>();
    for (Template template : templates(kernel, step)) {
      modules.add(
          written.computeIfAbsent(template.name(), name -> new PtxModule(name, template.text())));
    }
    return modules;
  }

  /** Only the skeletons that the step's labels can call for, each with room for its loops. */
  private static List<Template> templates(Kernel kernel, Step step) {
    Operation operation = operation(kernel.formula(), step);
    List<String> kept = step.result().labels();
    List<String> summed = step.labels(Role.SUMMED);
    List<Template> templates = new ArrayList<>();
    if (summed.isEmpty()) {
      templates.add(Template.map(operation, loops(kept)));
      if (step.second() == null && loops(kept) > 1) {
        templates.add(Template.transposition(operation));
      }
    }
    // A gradient also sums over whatever its parameter was broadcast along.
    boolean isGradient = kernel.derivative() != null;
    boolean sumsInBoth = !summed.isEmpty() || (isGradient && has(step, Role.BATCH));
    if (sumsInBoth && has(step, Role.ROW) && has(step, Role.COLUMN)) {
      templates.addAll(Template.contractions(operation));
    }
    List<String> maybeSummed = isGradient ? step.labels() : summed;
    if (!maybeSummed.isEmpty()) {
      templates.add(Template.reduction(operation, loops(kept), loops(maybeSummed)));
    }
    return templates;
  }

  private static boolean has(Step step, Role role) {
    return !step.labels(role).isEmpty();
  }

  private static int loops(List<String> labels) {
    return labels.contains(Axis.ELLIPSIS) ? Template.ANY_LOOPS : labels.size();
  }

  private static Operation operation(Formula formula, Step step) {
    return new Operation(
        Semiring.valueOf(formula.semiring().name()),
        step.operands().stream().map(operand -> format(formula, operand)).toList(),
        Format.valueOf(formula.type().name()));
  }

  private static Format format(Formula formula, Value operand) {
    if (operand.kind() != Value.Kind.FACTOR) {
      return Format.valueOf(formula.type().name());
    }
    Factor factor = formula.factors().get(operand.index());
    ElementType type = factor.parameter().type().element();
    String mark = factor.unsigned() ? "UNSIGNED_" : factor.conjugate() ? "CONJUGATE_" : "";
    return Format.valueOf(mark + type.name());
  }
}
