package org.einsum4j.processor.nest;

import java.util.List;
import org.einsum4j.processor.model.Kernel;
import org.einsum4j.processor.plan.Plan;

public final class DirectNests {
  public static List<DirectNest> of(Kernel kernel, Plan plan) {
    return List.of();
  }
}
