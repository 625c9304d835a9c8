package org.einsum4j.internal.cuda;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A new JVM, for what can happen only once in a process, such as loading a driver. */
final class ChildJvm {
  private final List<String> classPath =
      new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  ChildJvm option(String option) {
    options.add(option);
    return this;
  }

  ChildJvm environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Drops the jars whose names start so. */
  ChildJvm without(String jar) {
    classPath.removeIf(entry -> new File(entry).getName().startsWith(jar));
    return this;
  }

  /** Runs a class, which must succeed, and gives what it printed. */
  String run(Class<?> main, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // The JVM would announce it.
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertWithMessage("%s", output).that(process.waitFor()).isEqualTo(0);
    return output;
  }
}
