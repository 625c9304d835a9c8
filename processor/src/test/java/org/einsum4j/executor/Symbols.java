package org.einsum4j.executor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers a kernel's registers as its instructions mention them. Literals, addresses of variables
 * and special registers get numbers too, so that every operand is a register.
 */
final class Symbols {
  static final int THREAD = 0;
  static final int LANE = 1;
  static final int BLOCK = 2;
  static final int THREADS = 3;
  static final int BLOCKS = 4;
  static final List<String> SPECIAL =
      List.of("%tid.x", "%laneid", "%ctaid.x", "%ntid.x", "%nctaid.x");

  /** The value of each register that holds a literal. */
  final Map<Integer, Long> constants = new HashMap<>();

  final List<String> names = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, Type> declared = new HashMap<>();
  private final Map<String, Long> addresses = new HashMap<>();

  Symbols() {
    SPECIAL.forEach(name -> declared.put(name, Type.U32));
    SPECIAL.forEach(this::register);
  }

  /** Declares {@code %r}, or with {@code %r<3>} the registers {@code %r0} to {@code %r2}. */
  void declareRegisters(String pattern, Type type) {
    String[] parts = pattern.split("[<>]", -1);
    if (parts.length == 1) {
      declared.put(pattern, type);
    }
    for (int n = parts.length == 1 ? 0 : Integer.parseInt(parts[1]); n > 0; n--) {
      declared.put(parts[0] + (n - 1), type);
    }
  }

  void declareVariable(String name, long address) {
    addresses.put(name, address);
  }

  int register(String name) {
    if (!declared.containsKey(name)) {
      throw new Fault("undeclared register " + name);
    }
    return number(name);
  }

  /** A register, a variable's address, or a literal of a type. */
  int source(String operand, Type type) {
    if (declared.containsKey(operand)) {
      return number(operand);
    }
    Long address = addresses.get(operand);
    long value = address != null ? address : literal(operand, type);
    int number = number(Long.toString(value));
    constants.put(number, value);
    return number;
  }

  /** How wide an address is that this operand holds. */
  Type addressType(String operand) {
    return declared.getOrDefault(operand, Type.U64).bits == Long.SIZE ? Type.U64 : Type.U32;
  }

  private int number(String name) {
    return numbers.computeIfAbsent(
        name,
        unused -> {
          names.add(name);
          return names.size() - 1;
        });
  }

  static long literal(String text, Type type) {
    String digits = text.endsWith("U") ? text.substring(0, text.length() - 1) : text;
    try {
      return switch (digits.length() > 2 ? digits.substring(0, 2) : "") {
        case "0f", "0F" -> floating(Type.F32, digits, type);
        case "0d", "0D" -> floating(Type.F64, digits, type);
        case "0x", "0X" -> Long.parseUnsignedLong(digits.substring(2), 16);
        default -> {
          if (type.floating) {
            yield type.round(Double.parseDouble(digits));
          }
          yield digits.startsWith("-") ? Long.parseLong(digits) : Long.parseUnsignedLong(digits);
        }
      };
    } catch (NumberFormatException e) {
      throw new Fault("undeclared register or unknown operand " + text);
    }
  }

  private static long floating(Type written, String text, Type wanted) {
    long bits = Long.parseUnsignedLong(text.substring(2), 16);
    return wanted.floating && wanted != written ? wanted.round(written.toDouble(bits)) : bits;
  }
}
