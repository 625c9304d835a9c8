package org.einsum4j.processor;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.truth.Correspondence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles all the files in {@code mistakes} at once. A comment such as {@code // error: text}
 * expects a message with that text on the next line of code, and no other message is allowed.
 */
class MistakesTest {
  private static final Pattern EXPECTATION = Pattern.compile("\\s*// (error|warning|note): (.+)");

  private record Message(long line, String kind, String text) {
    boolean meets(Message expected) {
      return line == expected.line && kind.equals(expected.kind) && text.contains(expected.text);
    }
  }

  @TestFactory
  Stream<DynamicTest> javac(@TempDir Path output) throws Exception {
    return tests(Toolchain.JAVAC, output);
  }

  @TestFactory
  Stream<DynamicTest> ecj(@TempDir Path output) throws Exception {
    return tests(Toolchain.ECJ, output);
  }

  private static Stream<DynamicTest> tests(Toolchain toolchain, Path output) throws Exception {
    List<Path> sources = Toolchain.sources("mistakes");
    List<Diagnostic<? extends JavaFileObject>> all = toolchain.compile(sources, output);
    return sources.stream()
        .map(
            source ->
                dynamicTest(
                    source.getFileName().toString(),
                    () ->
                        assertThat(printed(all, source))
                            .comparingElementsUsing(Correspondence.from(Message::meets, "meets"))
                            .containsExactlyElementsIn(expected(source))));
  }

  /** A message with no source counts against every file. */
  private static List<Message> printed(List<Diagnostic<? extends JavaFileObject>> all, Path file) {
    return all.stream()
        .filter(each -> each.getSource() == null || file.endsWith(each.getSource().getName()))
        .map(
            each ->
                new Message(
                    each.getLineNumber(),
                    each.getKind().name().toLowerCase(Locale.ROOT),
                    each.getMessage(Locale.ROOT)))
        .toList();
  }

  private static List<Message> expected(Path source) throws IOException {
    List<String> lines = Files.readAllLines(source);
    List<Message> expected = new ArrayList<>();
    int codeLine = 0;
    for (int line = lines.size(); line > 0; line--) {
      Matcher comment = EXPECTATION.matcher(lines.get(line - 1));
      if (comment.matches()) {
        expected.add(new Message(codeLine, comment.group(1), comment.group(2)));
      } else {
        codeLine = line;
      }
    }
    return expected;
  }
}
