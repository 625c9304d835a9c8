package org.einsum4j.processor.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.internal.notation.Notation;
import org.einsum4j.processor.model.Formula;
import org.einsum4j.processor.model.Kernel;

/** Plans a kernel. The same kernel gets the same plan on every machine. */
public final class Planner {
  private Planner() {}

  /**
   * Plans a kernel by its {@code sizes} and {@code typical} extents.
   *
   * @throws TooWideException if no order was found that stays within the limit on ranks
   */
  public static Plan plan(Kernel kernel) {
    Map<String, Integer> hints = new HashMap<>(kernel.signature().typical());
    hints.putAll(kernel.signature().sizes());
    return plan(kernel.method().name(), kernel.formula(), hints);
  }

  static Plan plan(String method, Formula formula, Map<String, Integer> hints) {
    Network network = Network.of(formula);
    List<Tree> found = new Portfolio(network, formula.brackets(), hints).orders();
    List<Tree> orders =
        found.stream().filter(order -> network.width(order) <= Notation.MAX_RANK).toList();
    if (orders.isEmpty()) {
      throw new TooWideException(method, network.width(found.get(0)));
    }
    return Scheduler.plan(formula, network, orders);
  }
}
