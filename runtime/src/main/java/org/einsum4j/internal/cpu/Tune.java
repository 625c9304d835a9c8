package org.einsum4j.internal.cpu;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Knobs for tuning, read from system properties. */
public final class Tune {
  private static final boolean ON = Boolean.getBoolean("tune");
  private static final Set<String> SHOWN = new HashSet<>();

  private Tune() {}

  public static int get(String name, int value) {
    return ON ? Integer.getInteger(name, value) : value;
  }

  static void show(ProductPlan plan, double cycles, int splits) {
    String text =
        String.format(
            "   %s packsA=%b direct=%b byPanel=%b splits=%d chunks=%d Mcycles=%.3f batch%s rows%s cols%s depth%s",
            plan.layout.columns(),
            plan.packsA,
            plan.direct,
            plan.byPanel,
            splits,
            plan.leastRowBoxes,
            cycles / 1e6,
            of(plan.batch),
            of(plan.rows),
            of(plan.columns),
            of(plan.depth));
    show(text);
  }

  static void show(String text) {
    if (SHOWN.add(text)) {
      System.out.println(text);
    }
  }

  static String of(Grid grid) {
    String[] parts = new String[grid.loops.length];
    for (int n = 0; n < parts.length; n++) {
      var loop = grid.loops[n];
      parts[n] =
          String.format(
              "%d/%d(%d %d %d)",
              grid.longest(n), loop.extent(), loop.first(), loop.second(), loop.result());
    }
    return Arrays.toString(parts);
  }
}
