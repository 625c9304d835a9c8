package org.einsum4j.consumers;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.consumers.Projects.ANSWER;
import static org.einsum4j.consumers.Projects.MAIN;

import java.nio.file.Path;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Builds the Maven projects once on each JDK, and runs what they make. */
@ParameterizedClass
@EnumSource
record MavenIT(Jdk jdk) {
  private static final String SIMD = "--add-modules=jdk.incubator.vector";

  /** Part of the log line that tells how to switch SIMD on. */
  private static final String SIMD_ADVICE = "--add-modules";

  @TempDir private static Path folder;
  private static String log;

  @BeforeParameterizedClassInvocation
  static void build(Jdk jdk) throws Exception {
    Path projects = folder.resolve(jdk.name());
    Projects.copyTo(projects);
    log = jdk.maven(projects, "package", "-Deinsum4j.version=" + Projects.VERSION);
  }

  private Path jar(String project) {
    return folder.resolve(jdk.name()).resolve(project).resolve("target/app.jar");
  }

  @Test
  void aModuleRunsWithSimd() throws Exception {
    String output =
        jdk.java(SIMD, "-p", Projects.withRuntime(jar("modular")), "-m", "com.example/" + MAIN);
    assertThat(output).contains(ANSWER);
    assertThat(output).doesNotContain(SIMD_ADVICE);
  }

  @Test
  void aModuleRunsWithoutSimdAndSaysSo() throws Exception {
    String output =
        jdk.java("-p", Projects.withRuntime(jar("modular")), "-m", "com.example/" + MAIN);
    assertThat(output).contains(ANSWER);
    assertThat(output).contains(SIMD_ADVICE);
  }

  @Test
  void aRelocatedAndMinimisedJarKeepsSimd() throws Exception {
    try (ZipFile jar = new ZipFile(jar("shaded").toFile())) {
      assertThat(jar.stream().filter(entry -> entry.getName().startsWith("org/"))).isEmpty();
    }
    String output = jdk.java(SIMD, "-cp", jar("shaded").toString(), MAIN);
    assertThat(output).contains(ANSWER);
    assertThat(output).doesNotContain(SIMD_ADVICE);
  }

  @Test
  void ecjRunsTheProcessor() throws Exception {
    assertThat(log).contains("with eclipse");
    assertThat(jdk.java("-cp", Projects.withRuntime(jar("ecj")), MAIN)).contains(ANSWER);
  }

  @Test
  void constructorsFromLombokArePassedOn() throws Exception {
    assertThat(jdk.java("-cp", Projects.withRuntime(jar("lombok")), "com.example.Layer"))
        .contains("dot 25.0");
  }
}
