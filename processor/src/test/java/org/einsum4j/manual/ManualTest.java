package org.einsum4j.manual;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.einsum4j.processor.EinsumProcessor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the snippets of the README and of the pages under docs. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  static List<Path> pagesWithSnippets() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs).toList()) {
        if (page.toString().endsWith(".md") && Files.readString(page).contains("```java")) {
          pages.add(page);
        }
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pagesWithSnippets")
  void snippetsPrintWhatThePageShows(Path file) throws Exception {
    Page page = new Page(Files.readString(file));
    compile(page.sources());
    assertThat(run()).containsAtLeastElementsIn(page.expectedLines()).inOrder();
  }

  @Test
  void noPartOfASnippetIsPassedOver() {
    Page page =
        new Page(
            """
            ```java
            @Einsum("i->") int bare(int[] x);
            class Named {
            }
            statement();
            ```

            ```text
            printed
            ```

            <!-- not compiled -->
            ```java
            excerpt
            ```
            """);
    String sources = String.join("", page.sources().values());
    assertThat(page.sources()).hasSize(3);
    assertThat(sources).containsMatch("(?s)class Named.*int bare.*statement");
    assertThat(sources).doesNotContain("excerpt");
    assertThat(page.expectedLines()).containsExactly("printed");
  }

  private void compile(Map<String, String> sources) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-encoding", "UTF-8", "-cp", CLASS_PATH));
    arguments.addAll(List.of("-processor", EinsumProcessor.class.getName()));
    arguments.addAll(List.of("-d", folder.toString()));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      Path file = folder.resolve(source.getKey() + ".java");
      arguments.add(Files.writeString(file, source.getValue()).toString());
    }
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler().run(null, log, log, arguments.toArray(String[]::new));
    assertWithMessage(log.toString(UTF_8)).that(status).isEqualTo(0);
  }

  /** Runs in a JVM of its own, so that the files that snippets write land in the folder. */
  private List<String> run() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = folder + File.pathSeparator + CLASS_PATH;
    Process process =
        new ProcessBuilder(java, "-cp", classPath, Page.MAIN)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertWithMessage(output).that(process.waitFor()).isEqualTo(0);
    return output.lines().toList();
  }
}
