package org.einsum4j.processor.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.einsum4j.processor.model.Formula;
import org.einsum4j.processor.plan.Value.Kind;

/** Turns trees into steps, sharing the steps and intermediates that several orders have. */
final class Scheduler {
  private final Formula formula;
  private final Network network;
  private final Value result;

  /** By the set of factors that went into each. */
  private final Map<Long, Value> intermediates = new HashMap<>();

  /** By their operands. */
  private final Map<List<Value>, Step> steps = new LinkedHashMap<>();

  private Scheduler(Formula formula, Network network) {
    this.formula = formula;
    this.network = network;
    this.result = new Value(Kind.RESULT, 0, formula.output().distinctLabels());
  }

  static Plan plan(Formula formula, Network network, List<Tree> trees) {
    Scheduler scheduler = new Scheduler(formula, network);
    List<Order> orders = trees.stream().map(scheduler::order).toList();
    return new Plan(List.copyOf(scheduler.steps.values()), orders);
  }

  private Order order(Tree tree) {
    List<Step> sequence = new ArrayList<>();
    List<Value> operands = operands(tree, sequence);
    List<String> held = operands.stream().flatMap(value -> value.labels().stream()).toList();
    boolean sums = !result.labels().containsAll(held);
    boolean repeats = !held.containsAll(result.labels());
    if (sums && repeats) {
      // Sum once and then repeat, rather than sum again for each repeat.
      operands = List.of(contracted(tree, operands, sequence));
    }
    sequence.add(step(operands, result));
    return new Order(List.copyOf(sequence), Cost.of(sequence));
  }

  /** What the last step of a tree reads. The steps that make those go to {@code sequence}. */
  private List<Value> operands(Tree tree, List<Step> sequence) {
    if (tree instanceof Tree.Pair pair) {
      return List.of(value(pair.first(), sequence), value(pair.second(), sequence));
    }
    int factor = ((Tree.Leaf) tree).factor();
    return List.of(
        new Value(Kind.FACTOR, factor, formula.factors().get(factor).subscript().distinctLabels()));
  }

  /** A factor is used as it is, unless it has labels of its own to sum first. */
  private Value value(Tree tree, List<Step> sequence) {
    List<Value> operands = operands(tree, sequence);
    boolean asItIs =
        operands.size() == 1
            && network.survivors(tree.factors()).containsAll(operands.get(0).labels());
    return asItIs ? operands.get(0) : contracted(tree, operands, sequence);
  }

  private Value contracted(Tree tree, List<Value> operands, List<Step> sequence) {
    Value intermediate = intermediates.get(tree.factors());
    if (intermediate == null) {
      List<String> layout = layout(operands, network.survivors(tree.factors()));
      intermediate = new Value(Kind.INTERMEDIATE, intermediates.size(), layout);
      intermediates.put(tree.factors(), intermediate);
    }
    sequence.add(step(operands, intermediate));
    return intermediate;
  }

  private Step step(List<Value> operands, Value written) {
    Value second = operands.size() > 1 ? operands.get(1) : null;
    Step step = new Step(steps.size(), operands.get(0), second, written);
    return steps.computeIfAbsent(operands, unused -> step);
  }

  /**
   * An order of axes in which neighbours in the operands stay neighbours, so that their loops
   * merge. It is that of an operand which has every label, or else batch, rows, columns; but a
   * batch label that is innermost in both operands stays innermost.
   */
  private static List<String> layout(List<Value> operands, List<String> labels) {
    for (Value operand : operands) {
      if (operand.labels().containsAll(labels)) {
        return operand.labels().stream().filter(labels::contains).toList();
      }
    }
    List<String> first = operands.get(0).labels();
    List<String> second = operands.get(1).labels();
    int shared = 0;
    while (shared < Math.min(first.size(), second.size())
        && first.get(first.size() - 1 - shared).equals(second.get(second.size() - 1 - shared))) {
      shared++;
    }
    List<String> outer = first.subList(0, first.size() - shared);
    return Stream.of(outer.stream().filter(second::contains).toList(), outer, second)
        .flatMap(List::stream)
        .distinct()
        .filter(labels::contains)
        .toList();
  }
}
