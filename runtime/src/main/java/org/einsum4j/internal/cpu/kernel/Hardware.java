package org.einsum4j.internal.cpu.kernel;

import java.lang.System.Logger.Level;
import java.util.Optional;

/** Finds out once whether the Vector API can be used. */
final class Hardware {
  static final Kernels BEST_KERNELS = findBestKernels();

  private Hardware() {}

  private static Kernels findBestKernels() {
    Optional<Module> vectorApi = ModuleLayer.boot().findModule("jdk.incubator.vector");
    if (vectorApi.isEmpty()) {
      return plainBecause("Start Java with --add-modules jdk.incubator.vector to switch it on.");
    }
    // Only the optimising compiler turns vectors into instructions; elsewhere they are objects.
    String mode = System.getProperty("java.vm.info", "");
    if (mode.contains("emulated-client") || mode.contains("interpreted")) {
      return plainBecause("It needs the optimising compiler, which this JVM's options disable.");
    }
    // A module that required the incubator would make every user's compilation warn.
    Hardware.class.getModule().addReads(vectorApi.get());
    try {
      return Class.forName("org.einsum4j.internal.cpu.simd.SimdKernels")
          .asSubclass(Kernels.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      return plainBecause("Its kernels do not load: " + (e.getCause() == null ? e : e.getCause()));
    }
  }

  private static Kernels plainBecause(String reason) {
    System.getLogger("org.einsum4j").log(Level.INFO, "einsum4j runs without SIMD. " + reason);
    return PlainKernels.INSTANCE;
  }
}
