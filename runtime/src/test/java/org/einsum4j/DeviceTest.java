package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.Refusals.refused;

import org.einsum4j.internal.access.Target.Kind;
import org.einsum4j.internal.call.Access;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeviceTest {
  private static final String PROPERTY = "einsum4j.device";

  @AfterEach
  void clearTheOverride() {
    System.clearProperty(PROPERTY);
  }

  @Test
  void devicesAreValues() {
    assertThat(Device.cpu(4)).isEqualTo(Device.cpu(4));
    assertThat(Device.cpu(4)).isNotEqualTo(Device.cpu(2));
    assertThat(Device.cpu(4).toString()).isEqualTo("cpu:4");
    assertThat(Device.available().get(0)).isEqualTo(Device.cpu());
    assertThat(Access.kind(Device.auto())).isEqualTo(Kind.AUTO);
    assertThat(Access.threads(Device.auto())).isEqualTo(Access.threads(Device.cpu()));
    refused(IllegalArgumentException.class, "at least 1 thread", () -> Device.cpu(0));
    refused(IllegalArgumentException.class, "from 0", () -> Device.cuda(-1));
  }

  @Test
  void aMissingGpuIsNeverReplacedByTheCpu() {
    refused(DeviceException.class, "cuda:999", () -> Device.cuda(999));
    System.setProperty(PROPERTY, "cuda:999");
    refused(DeviceException.class, "cuda:999", Device::auto);
  }

  @Test
  void thePropertyOverridesAutoAlone() {
    System.setProperty(PROPERTY, " CPU:3 ");
    assertThat(Access.kind(Device.auto())).isEqualTo(Kind.CPU);
    assertThat(Access.threads(Device.auto())).isEqualTo(3);
    assertThat(Access.threads(Device.cpu(1))).isEqualTo(1);
    refused(IllegalArgumentException.class, "auto()", () -> FloatTensor.zeros(Device.auto(), 1));
    refused(IllegalArgumentException.class, "auto()", () -> FloatTensor.zeros().to(Device.auto()));
    for (String bad : new String[] {"gpu", "gpu:0", "7", "cpu:", "cpu:0", "cuda", "cuda:-1"}) {
      System.setProperty(PROPERTY, bad);
      refused(DeviceException.class, PROPERTY + "=" + bad + " names no device", Device::auto);
    }
  }

  @Test
  void aProgramOnTheHeapLoadsNoGpuClass() throws Exception {
    String loaded = Programs.java("-verbose:class", HeapProgram.class);
    assertThat(loaded).contains("org.einsum4j.FloatTensor");
    assertThat(loaded).doesNotContain("org.einsum4j.internal.cuda");
    assertThat(loaded).doesNotContain("jcuda.");
  }

  static final class HeapProgram {
    public static void main(String[] args) {
      try (FloatTensor tensor = FloatTensor.zeros(Device.cpu(), 2, 3).permute(1, 0).copy()) {
        System.out.println(tensor.to(Device.cpu(1)).toDouble());
        System.out.println(Access.threads(Device.auto()));
      }
    }
  }
}
