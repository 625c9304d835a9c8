package org.einsum4j.processor.nest;

import static org.einsum4j.processor.nest.Expression.Whole.ONE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.processor.nest.Expression.Variable;
import org.einsum4j.processor.nest.Statement.Declaration;
import org.einsum4j.processor.nest.Statement.Loop;

/** Builds one nest, in which each value is declared once, outside every loop that it ignores. */
final class Loops {
  private final List<Level> levels = new ArrayList<>();
  private final Map<Variable, Integer> depths = new HashMap<>();
  private final Map<Expression, Variable> shared = new HashMap<>();

  /** A loop's body: what comes before the next loop, and what comes after. */
  private record Level(
      Variable counter, Expression extent, List<Statement> before, List<Statement> after) {}

  Loops() {
    open("", ONE);
  }

  /** Adds a loop inside all the others, and returns its counter. */
  Variable open(String hint, Expression extent) {
    Variable counter = new Variable(int.class, hint);
    depths.put(counter, levels.size());
    levels.add(new Level(counter, extent, new ArrayList<>(), new ArrayList<>()));
    return counter;
  }

  /** How many loops are open. */
  int depth() {
    return levels.size() - 1;
  }

  /** A variable for a value that no store in the nest changes. */
  Expression share(Class<?> type, String hint, Expression value) {
    if (value instanceof Variable variable && variable.type() == type) {
      return variable;
    }
    return shared.computeIfAbsent(value, unused -> declare(depthOf(value), type, hint, value));
  }

  Variable declare(int depth, Class<?> type, String hint, Expression value) {
    Variable variable = new Variable(type, hint);
    depths.put(variable, depth);
    levels.get(depth).before.add(new Declaration(variable, value));
    return variable;
  }

  /** Adds a statement to the innermost loop so far, before any loop that opens later. */
  void prepend(Statement statement) {
    levels.get(depth()).before.add(statement);
  }

  /** Passes the call on unless the conditions hold. In a nest of no loops, before any store. */
  void require(List<Expression> conditions) {
    prepend(new Statement.Guard(conditions));
  }

  /** Adds a statement that follows all the declarations and loops at that depth. */
  void append(int depth, Statement statement) {
    levels.get(depth).after.add(statement);
  }

  List<Statement> statements() {
    List<Statement> inner = List.of();
    for (int depth = depth(); depth >= 0; depth--) {
      Level level = levels.get(depth);
      List<Statement> body = new ArrayList<>(level.before);
      body.addAll(inner);
      body.addAll(level.after);
      inner = depth == 0 ? body : List.of(new Loop(level.counter, level.extent, body));
    }
    return inner;
  }

  private int depthOf(Expression expression) {
    int depth = expression instanceof Variable variable ? depths.getOrDefault(variable, 0) : 0;
    for (Expression part : expression.parts()) {
      depth = Math.max(depth, depthOf(part));
    }
    return depth;
  }
}
