package org.einsum4j.internal.cuda;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.einsum4j.Device;
import org.einsum4j.processor.EinsumProcessor;

/** The implementation of {@link DeviceKernels}, in a folder that another JVM can use too. */
final class CompiledKernels {
  private static final String NAME = DeviceKernels.class.getName();

  private final Class<? extends DeviceKernels> implementation;

  CompiledKernels(Path folder) throws IOException, ClassNotFoundException {
    URL[] path = {folder.toUri().toURL()};
    implementation =
        new URLClassLoader(path, DeviceKernels.class.getClassLoader())
            .loadClass(NAME + "Impl")
            .asSubclass(DeviceKernels.class);
  }

  static CompiledKernels compile(Path folder, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-processor", EinsumProcessor.class.getName()));
    arguments.addAll(List.of("-d", folder.toString()));
    arguments.add("src/test/java/" + NAME.replace('.', '/') + ".java");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new));
    assertThat(status).isEqualTo(0);
    return new CompiledKernels(folder);
  }

  DeviceKernels on(Device device) {
    try {
      return implementation.getConstructor(Device.class).newInstance(device);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
