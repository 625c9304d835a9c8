package org.einsum4j.internal.cuda;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.einsum4j.DeviceException;

/** Loads JCuda and its native library. It names no class of JCuda's, which may be absent. */
final class JCudaLoader {
  private static final String BINDING = "jcuda.driver.JCudaDriver";
  private static final String TEMPORARY_DIRECTORY = "java.io.tmpdir";

  private JCudaLoader() {}

  /**
   * Whether the operating system shows any sign of NVIDIA's driver: on Linux, in a container, under
   * WSL or on Windows. Only {@link #load} knows for sure.
   */
  static boolean seesDriver() {
    String windows = System.getenv("SystemRoot") + "\\System32\\nvcuda.dll";
    return Stream.of("/proc/driver/nvidia", "/dev/nvidiactl", "/dev/dxg", windows)
        .anyMatch(path -> new File(path).exists());
  }

  /** The real driver, or a {@link DeviceException} that says what is missing. */
  static Driver load() {
    Class<?> binding;
    try {
      binding = Class.forName(BINDING, false, JCudaLoader.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new DeviceException(
          "JCuda is not on the class path. Add org.jcuda:jcuda and org.jcuda:jcuda-natives.", e);
    }
    // A named module does not read the class path unless it asks to.
    JCudaLoader.class.getModule().addReads(binding.getModule());
    try {
      initialize(binding);
      return new JCudaBinding();
    } catch (IOException | ClassNotFoundException e) {
      throw new DeviceException("JCuda's native library could not be unpacked: " + e, e);
    } catch (LinkageError e) {
      throw new DeviceException(explain(e), e);
    }
  }

  /**
   * JCuda unpacks its library under a fixed name in the temporary directory, and trusts any file of
   * that name: one that another JVM is still writing crashes this one. So for a moment the
   * temporary directory is a private one.
   */
  private static void initialize(Class<?> binding) throws IOException, ClassNotFoundException {
    File directory = Files.createTempDirectory("einsum4j").toFile();
    String shared = System.setProperty(TEMPORARY_DIRECTORY, directory.getPath());
    try {
      Class.forName(BINDING, true, binding.getClassLoader());
    } finally {
      System.setProperty(TEMPORARY_DIRECTORY, shared);
      // Another thread may have put a file of its own there meanwhile, and Windows refuses to
      // delete a library that is loaded. The directory then stays, which does no harm.
      File[] unpacked = directory.listFiles((parent, name) -> name.contains("JCuda"));
      for (int n = 0; unpacked != null && n < unpacked.length; n++) {
        unpacked[n].delete();
      }
      directory.delete();
    }
  }

  /** JCuda reports every failure alike, with the real one somewhere in 30 lines of text. */
  private static String explain(LinkageError error) {
    String report = error + " " + error.getCause();
    if (report.contains("libcuda.so") || report.contains("dependent libraries")) {
      return "NVIDIA's driver is not installed (libcuda.so.1 or nvcuda.dll was not found).";
    }
    if (report.contains("No resource found")) {
      return "JCuda's native library for this platform is not on the class path. Add"
          + " org.jcuda:jcuda-natives with the classifier linux-x86_64 or windows-x86_64.";
    }
    if (report.contains("IllegalCallerException")) {
      return "this JVM denies JCuda native access. Add --enable-native-access=ALL-UNNAMED.";
    }
    if (report.contains("failed to map segment")) {
      return "the temporary directory forbids running code. Name another with -Djava.io.tmpdir.";
    }
    return "JCuda could not be loaded: " + report;
  }
}
