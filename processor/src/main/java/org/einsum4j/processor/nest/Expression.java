package org.einsum4j.processor.nest;

import java.util.List;
import java.util.stream.Stream;

/** The few Java expressions that nests need. The builders fold whole numbers as they go. */
public sealed interface Expression {

  /** A parameter or a local. Each instance is its own, whatever its name turns out to be. */
  final class Variable implements Expression {
    private final Class<?> type;
    private final String hint;

    /** Takes any text as the hint from which the writer makes a name. */
    public Variable(Class<?> type, String hint) {
      this.type = type;
      this.hint = hint;
    }

    public Class<?> type() {
      return type;
    }

    public String hint() {
      return hint;
    }
  }

  record Whole(int value) implements Expression {
    static final Expression ZERO = new Whole(0);
    static final Expression ONE = new Whole(1);
  }

  record Literal(String text) implements Expression {
    static final Expression NULL = new Literal("null");
  }

  /** The owner of a static member. */
  record Type(Class<?> type) implements Expression {}

  record Field(Expression owner, String name) implements Expression {}

  record Invocation(Expression owner, String name, List<Expression> arguments)
      implements Expression {}

  record Element(Expression array, Expression index) implements Expression {}

  /** A new object, or a new array whose one argument is its outermost length. */
  record Creation(Class<?> type, List<Expression> arguments) implements Expression {}

  record Cast(Class<?> type, Expression operand) implements Expression {}

  record Negation(Expression operand) implements Expression {}

  record Binary(Expression left, Operator operator, Expression right) implements Expression {}

  record Choice(Expression condition, Expression then, Expression otherwise)
      implements Expression {}

  /** A binary operator. One of higher precedence binds tighter. */
  enum Operator {
    OR("||", 1),
    AND("&&", 2),
    MASK("&", 3),
    EQUALS("==", 4),
    DIFFERS("!=", 4),
    AT_MOST("<=", 5),
    PLUS("+", 6),
    MINUS("-", 6),
    TIMES("*", 7),
    OVER("/", 7);

    public final String symbol;
    public final int precedence;

    Operator(String symbol, int precedence) {
      this.symbol = symbol;
      this.precedence = precedence;
    }
  }

  /** The expressions directly inside this one. */
  default List<Expression> parts() {
    if (this instanceof Binary binary) {
      return List.of(binary.left, binary.right);
    } else if (this instanceof Element element) {
      return List.of(element.array, element.index);
    } else if (this instanceof Invocation invocation) {
      return Stream.concat(Stream.of(invocation.owner), invocation.arguments.stream()).toList();
    } else if (this instanceof Choice choice) {
      return List.of(choice.condition, choice.then, choice.otherwise);
    } else if (this instanceof Field field) {
      return List.of(field.owner);
    } else if (this instanceof Cast cast) {
      return List.of(cast.operand);
    } else if (this instanceof Negation negation) {
      return List.of(negation.operand);
    }
    return this instanceof Creation creation ? creation.arguments : List.of();
  }

  static Expression of(int value) {
    return new Whole(value);
  }

  static Expression call(Class<?> owner, String name, Expression... arguments) {
    return new Type(owner).call(name, arguments);
  }

  default Expression call(String name, Expression... arguments) {
    return new Invocation(this, name, List.of(arguments));
  }

  default Expression at(Expression index) {
    return new Element(this, index);
  }

  default Expression length() {
    return new Field(this, "length");
  }

  /** The operation just as it is given. */
  default Expression apply(Operator operator, Expression right) {
    return new Binary(this, operator, right);
  }

  default Expression isEqualTo(Expression right) {
    return apply(Operator.EQUALS, right);
  }

  /** A sum of ints. */
  default Expression plus(Expression right) {
    if (this instanceof Whole a && right instanceof Whole b) {
      return of(a.value + b.value);
    }
    return equals(Whole.ZERO)
        ? right
        : right.equals(Whole.ZERO) ? this : apply(Operator.PLUS, right);
  }

  /** A product of ints. */
  default Expression times(Expression right) {
    if (this instanceof Whole a && right instanceof Whole b) {
      return of(a.value * b.value);
    } else if (equals(Whole.ZERO) || right.equals(Whole.ZERO)) {
      return Whole.ZERO;
    }
    return equals(Whole.ONE)
        ? right
        : right.equals(Whole.ONE) ? this : apply(Operator.TIMES, right);
  }
}
