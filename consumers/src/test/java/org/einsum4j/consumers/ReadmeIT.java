package org.einsum4j.consumers;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Follows the README's first screen to the letter. */
class ReadmeIT {
  private static final String EMPTY_POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>com.example</groupId><artifactId>hello</artifactId><version>1</version>
        %s
      </project>
      """;

  @ParameterizedTest
  @EnumSource
  void itLeadsToAWorkingKernel(Jdk jdk, @TempDir Path project) throws Exception {
    String readme = Files.readString(Path.of("../README.md"));
    Files.writeString(project.resolve("pom.xml"), EMPTY_POM.formatted(block(readme, "xml")));
    Path source = project.resolve(first(readme, "Save this as `(.*?)`"));
    Files.createDirectories(source.getParent());
    Files.writeString(source, block(readme, "java"));

    String[] arguments = first(readme, "and run `mvn (.*?)`").split(" ", -1);
    assertThat(jdk.maven(project, arguments)).contains(block(readme, "text"));
  }

  private static String block(String page, String language) {
    return first(page, "```" + language + "\n(.*?)```");
  }

  private static String first(String page, String pattern) {
    Matcher match = Pattern.compile(pattern, Pattern.DOTALL).matcher(page);
    assertWithMessage("The README has %s", pattern).that(match.find()).isTrue();
    return match.group(1);
  }
}
