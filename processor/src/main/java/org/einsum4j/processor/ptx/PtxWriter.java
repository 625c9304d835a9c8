package org.einsum4j.processor.ptx;

import java.util.List;
import org.einsum4j.processor.model.Kernel;
import org.einsum4j.processor.plan.Step;

/** Gives the PTX of steps, and makes each distinct kernel once. */
public final class PtxWriter {

  /** The modules of a step, for the runtime's {@code StepKernels}. Many steps get equal lists. */
  public List<PtxModule> modules(Kernel kernel, Step step) {
    return List.of();
  }
}
