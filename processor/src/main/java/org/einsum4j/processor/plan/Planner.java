package org.einsum4j.processor.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.processor.model.Formula;
import org.einsum4j.processor.model.Kernel;

/** Plans a kernel. The same kernel gets the same plan on every machine. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Kernel kernel) {
    Map<String, Integer> hints = new HashMap<>(kernel.signature().typical());
    hints.putAll(kernel.signature().sizes());
    return plan(kernel.formula(), hints);
  }

  /** Plans a formula, given the expected extents of any of its labels. */
  public static Plan plan(Formula formula, Map<String, Integer> hints) {
    Network network = Network.of(formula);
    List<Tree> orders = new Portfolio(network, formula.brackets(), hints).orders();
    return Scheduler.plan(formula, network, orders);
  }
}
