package org.einsum4j.executor;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code setp} instructions. A comparison is the set of outcomes for which it holds. */
final class Comparisons {
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;

  private static final Map<String, Integer> ORDERED =
      Map.ofEntries(
          Map.entry("lt", LESS),
          Map.entry("le", LESS | EQUAL),
          Map.entry("eq", EQUAL),
          Map.entry("ne", LESS | GREATER),
          Map.entry("ge", GREATER | EQUAL),
          Map.entry("gt", GREATER),
          Map.entry("num", LESS | EQUAL | GREATER),
          Map.entry("nan", UNORDERED));

  private Comparisons() {}

  static @Nullable Formula of(String comparison, Type type) {
    boolean orUnordered = type.floating && comparison.endsWith("u");
    Integer ordered = ORDERED.get(orUnordered ? comparison.substring(0, 2) : comparison);
    if (ordered == null) {
      return null;
    }
    int holds = orUnordered ? ordered | UNORDERED : ordered;
    return type.floating
        ? (a, b, c) -> (holds & outcome(type.toDouble(a), type.toDouble(b))) != 0 ? 1 : 0
        : (a, b, c) -> holds >> (Integer.signum(type.compare(a, b)) + 1);
  }

  private static int outcome(double a, double b) {
    return a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
  }
}
