package org.einsum4j.internal.cuda;

import static com.google.common.truth.Truth.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The pool of scratch memory. */
class AllocatorTest {
  private static final long CAPACITY = 8000;

  private final SimulatedGpus gpus = SimulatedGpus.install(1, new Hardware("", 1, CAPACITY, 1, 9));
  private final Gpu gpu = Gpu.of(0);

  @AfterEach
  void restore() {
    gpus.close();
  }

  @Test
  void reusesScratchThatFitsWithoutMuchWaste() {
    long address = use(400);
    assertThat(use(400)).isEqualTo(address);
    assertThat(use(200)).isEqualTo(address);
    assertThat(use(199)).isNotEqualTo(address);
    assertThat(use(401)).isNotEqualTo(address);
  }

  @Test
  void neverLendsOneBlockTwice() {
    DeviceMemory closedTwice = gpu.scratch(100);
    closedTwice.close();
    try (DeviceMemory first = gpu.scratch(100)) {
      closedTwice.close();
      assertThat(use(100)).isNotEqualTo(first.address());
    }
  }

  @Test
  void keepsAnEighthOfTheGpuAtMostAndGivesThatUpForATensor() {
    Stream.generate(() -> gpu.scratch(500)).limit(10).toList().forEach(DeviceMemory::close);
    assertThat(gpus.usedBytes()).isEqualTo(CAPACITY / 8);
    gpu.allocate(CAPACITY).close();
    assertThat(gpus.usedBytes()).isEqualTo(0);
  }

  private long use(long bytes) {
    try (DeviceMemory scratch = gpu.scratch(bytes)) {
      return scratch.address();
    }
  }
}
