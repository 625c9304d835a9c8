package org.einsum4j.processor.ptx;

import static com.google.common.truth.Truth.assertThat;

import org.einsum4j.Device;
import org.einsum4j.harness.RandomKernels;
import org.einsum4j.internal.cuda.SimulatedGpus;
import org.junit.jupiter.api.Test;

/**
 * The CPU tests' random methods and gradients, from their generated PTX, through the launcher and
 * the executor. To search further, give another {@code -Dseed} or more {@code -Dmethods}.
 */
class GpuEquationsTest {

  @Test
  void agreeWithTheReference() {
    RandomKernels kernels =
        RandomKernels.compile(Long.getLong("seed", 1), Integer.getInteger("methods", 150));
    try (SimulatedGpus gpus = SimulatedGpus.install(1)) {
      kernels.check(Device.cuda(0), Device.cpu(), 30);
      kernels.check(Device.cuda(0), Device.cuda(0), 4, 300, 30_000);
      assertThat(gpus.launches().stream().map(name -> name.split("_", -1)[0]).toList())
          .containsAtLeast("map", "transposition", "reduction", "contraction");
    }
  }
}
