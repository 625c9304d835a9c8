package org.einsum4j.executor;

import org.jspecify.annotations.Nullable;

/** Integer arithmetic and logic. Results may carry stray high bits, as {@link Type} allows. */
final class Integers {
  private Integers() {}

  static @Nullable Formula of(String operation, Type type) {
    return switch (operation) {
      case "add" -> (a, b, c) -> a + b;
      case "sub" -> (a, b, c) -> a - b;
      case "neg" -> (a, b, c) -> -a;
      case "abs" -> (a, b, c) -> Math.abs(type.extend(a));
      case "mul.lo" -> (a, b, c) -> a * b;
      case "mad.lo" -> (a, b, c) -> a * b + c;
      case "mul.wide" -> (a, b, c) -> type.extend(a) * type.extend(b);
      case "mad.wide" -> (a, b, c) -> type.extend(a) * type.extend(b) + c;
      case "mul.hi" -> (a, b, c) -> high(type, a, b);
      case "mad.hi" -> (a, b, c) -> high(type, a, b) + c;
      case "div" -> (a, b, c) -> quotient(type, a, b);
      case "rem" -> (a, b, c) -> a - quotient(type, a, b) * b;
      case "min" -> (a, b, c) -> type.compare(a, b) < 0 ? a : b;
      case "max" -> (a, b, c) -> type.compare(a, b) > 0 ? a : b;
      case "and" -> (a, b, c) -> a & b;
      case "or" -> (a, b, c) -> a | b;
      case "xor" -> (a, b, c) -> a ^ b;
      case "not" -> (a, b, c) -> ~a;
      // Unlike Java's, these shifts do not take their count modulo the width.
      case "shl" -> (a, b, c) -> Type.U32.extend(b) < Long.SIZE ? a << b : 0;
      case "shr" -> (a, b, c) -> shiftRight(type, type.extend(a), Type.U32.extend(b));
      default -> null;
    };
  }

  private static long high(Type type, long a, long b) {
    if (type.bits < Long.SIZE) {
      return (type.extend(a) * type.extend(b)) >> type.bits;
    }
    return Math.multiplyHigh(a, b) + (type.signed ? 0 : ((a >> 63) & b) + ((b >> 63) & a));
  }

  private static long quotient(Type type, long a, long b) {
    long divisor = type.extend(b);
    if (divisor == 0) {
      throw new Fault("division by zero");
    }
    return type == Type.U64 ? Long.divideUnsigned(a, b) : type.extend(a) / divisor;
  }

  private static long shiftRight(Type type, long value, long count) {
    if (type.signed) {
      return value >> Math.min(count, Long.SIZE - 1);
    }
    return count < Long.SIZE ? value >>> count : 0;
  }
}
