package org.einsum4j.processor;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compiles the files in {@code declarations}, and runs each that is a {@link Runnable}. */
class DeclarationsTest {

  @ParameterizedTest
  @EnumSource
  void declarationsAsPeopleWriteThemWork(Toolchain toolchain, @TempDir Path output)
      throws Exception {
    List<Path> sources = Toolchain.sources("declarations");
    assertThat(
            toolchain.compile(sources, output).stream()
                .filter(message -> message.getKind() != Diagnostic.Kind.NOTE)
                .map(message -> message.getMessage(Locale.ROOT)))
        .isEmpty();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {output.toUri().toURL()})) {
      List<Executable> programs = new ArrayList<>();
      for (Path source : sources) {
        Class<?> type = loader.loadClass(source.getFileName().toString().replace(".java", ""));
        if (Runnable.class.isAssignableFrom(type)) {
          programs.add(((Runnable) type.getConstructor().newInstance())::run);
        }
      }
      assertThat(programs).isNotEmpty();
      assertAll(programs);
    }
  }
}
