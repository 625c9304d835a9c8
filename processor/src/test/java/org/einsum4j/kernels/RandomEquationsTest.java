package org.einsum4j.kernels;

import org.einsum4j.Device;
import org.einsum4j.harness.RandomKernels;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** To search further, run with another {@code -Dseed}. */
class RandomEquationsTest {
  private static RandomKernels kernels;

  @BeforeAll
  static void compile() {
    kernels = RandomKernels.compile(Long.getLong("seed", 1), 250, "-Aeinsum4j.cuda=false");
  }

  @Test
  void everyMethodIsSmallEnoughForTheJit() {
    MethodSizes.checkAllCompile(kernels.compiled());
  }

  @Test
  void smallCalls() {
    kernels.check(Device.auto(), Device.cpu(), 4, 10, 30, 30, 100, 100, 300, 1000);
  }

  @Test
  void callsThatFillAFewBlocks() {
    kernels.check(Device.cpu(1), Device.cpu(), 3000, 20_000);
  }

  @Test
  void callsThatThreadsShare() {
    kernels.check(Device.cpu(3), Device.cpu(), 250_000);
  }
}
