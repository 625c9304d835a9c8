package org.einsum4j.processor.source;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.einsum4j.internal.call.Call;
import org.einsum4j.processor.plan.Cost;
import org.einsum4j.processor.plan.Order;
import org.einsum4j.processor.plan.Plan;
import org.einsum4j.processor.plan.Step;
import org.einsum4j.processor.plan.Value;

/**
 * Writes a plan's orders of contraction, and the cost formulas that choose among them.
 *
 * @param methods receives what is written
 */
record OrderWriter(Plan plan, Labels labels, PlanText text, List<MethodSpec> methods) {
  /** Each takes up to 16 bytes. */
  private static final int LABELS_PER_METHOD = 450;

  /**
   * Adds the methods that the choice needs.
   *
   * @param factors the variables that hold the formula's factors
   * @return an expression for the last step of the cheapest order
   */
  CodeBlock choice(String call, List<String> factors) {
    List<Order> orders = plan.orders();
    if (plan.steps().size() == 1) {
      return creation(plan.steps().get(0), factors, Map.of());
    }
    IntStream.range(0, orders.size()).forEach(n -> addOrder(n, factors));
    if (orders.size() == 1) {
      return CodeBlock.of("order0($L)", Code.names(factors));
    }
    MethodSpec.Builder method =
        taking(
            Code.function("cheapest", TypeName.get(StepWriter.BASE)).addParameter(Call.class, call),
            factors);
    CodeBlock costs = Code.list(IntStream.range(0, orders.size()).mapToObj(n -> addCost(n, call)));
    method.addCode("return switch ($T.cheapest($L)) {\n$>", Call.class, costs);
    for (int n = 0; n < orders.size(); n++) {
      String label = n < orders.size() - 1 ? "case " + n : "default";
      method.addStatement("$L -> order$L($L)", label, n, Code.names(factors));
    }
    methods.add(method.addCode("$<};\n").build());
    return CodeBlock.of("cheapest($L,$W$L)", call, Code.names(factors));
  }

  private void addOrder(int number, List<String> factors) {
    MethodSpec.Builder method =
        taking(Code.function("order" + number, TypeName.get(StepWriter.BASE)), factors);
    Names names = new Names(factors);
    Map<Value, String> intermediates = new HashMap<>();
    for (Step step : plan.orders().get(number).steps()) {
      CodeBlock creation = creation(step, factors, intermediates);
      if (step.result().kind() == Value.Kind.RESULT) {
        method.addStatement("return $L", creation);
      } else {
        String name = names.variable(text.name(step.result()));
        intermediates.put(step.result(), name);
        method.addStatement("$T $L = $L", StepWriter.BASE, name, creation);
      }
    }
    methods.add(method.build());
  }

  private static MethodSpec.Builder taking(MethodSpec.Builder method, List<String> factors) {
    factors.forEach(name -> method.addParameter(org.einsum4j.internal.call.Value.class, name));
    return method;
  }

  private static CodeBlock creation(
      Step step, List<String> factors, Map<Value, String> intermediates) {
    List<String> operands = new ArrayList<>();
    for (Value operand : step.operands()) {
      boolean factor = operand.kind() == Value.Kind.FACTOR;
      operands.add(factor ? factors.get(operand.index()) : intermediates.get(operand));
    }
    return CodeBlock.of("new $L($L)", StepWriter.className(step), Code.names(operands));
  }

  /** Adds an order's formula, in parts if it is long, and returns a call of it. */
  private CodeBlock addCost(int order, String call) {
    List<List<Cost.Term>> parts =
        Code.runs(
            plan.orders().get(order).cost().terms(),
            term -> term.labels().size() + 1,
            LABELS_PER_METHOD);
    for (int n = 0; n < parts.size(); n++) {
      MethodSpec.Builder method =
          Code.function(costName(order, n), TypeName.DOUBLE).addParameter(Call.class, call);
      CodeBlock sum = polynomial(parts.get(n), call, method);
      if (n < parts.size() - 1) {
        sum = CodeBlock.of("$L$W+ $L($L)", sum, costName(order, n + 1), call);
      }
      methods.add(method.addStatement("return $L", sum).build());
    }
    return CodeBlock.of("$L($L)", costName(order, 0), call);
  }

  private static String costName(int order, int part) {
    return "cost" + order + (part == 0 ? "" : "Part" + part);
  }

  /** Declares the extents in the method, and returns the sum of the terms. */
  private CodeBlock polynomial(List<Cost.Term> terms, String call, MethodSpec.Builder method) {
    Names names = new Names(List.of(call));
    Map<String, String> extents = new LinkedHashMap<>();
    List<CodeBlock> products = new ArrayList<>();
    for (Cost.Term term : terms) {
      List<String> factors = new ArrayList<>();
      if (term.weight() != 1 || term.labels().isEmpty()) {
        factors.add(Integer.toString(term.weight()));
      }
      term.labels().forEach(label -> factors.add(extents.computeIfAbsent(label, names::variable)));
      products.add(CodeBlock.of("$L", String.join(" * ", factors)));
    }
    extents.forEach(
        (label, name) ->
            method.addStatement("double $L = $L.extent($L)", name, call, labels.number(label)));
    return CodeBlock.join(products, "$W+ ");
  }
}
