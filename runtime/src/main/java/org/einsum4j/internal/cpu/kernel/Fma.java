package org.einsum4j.internal.cpu.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * Whether the plain kernels may use {@code Math.fma}, which takes microseconds without the
 * instruction. They test this themselves, since the JIT may leave a helper as a call.
 */
final class Fma {
  static final boolean IS_QUICK = hasInstruction();

  private Fma() {}

  private static boolean hasInstruction() {
    try {
      var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
    } catch (RuntimeException | LinkageError notHotSpot) {
      return false;
    }
  }
}
