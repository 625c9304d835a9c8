package org.einsum4j.internal.cuda.launch;

import java.util.List;

/** The kernels that were generated for a step. Make one once and keep it. */
public final class StepKernels {
  final List<String> modules;

  /** Takes the text of each PTX module. */
  public StepKernels(String... modules) {
    this.modules = List.of(modules);
  }
}
