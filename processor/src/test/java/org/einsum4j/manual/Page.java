package org.einsum4j.manual;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Java snippets of one Markdown page, as one program whose later snippets see the earlier ones.
 * A snippet holds any mix of imports, types, bare annotated methods and statements. A text block
 * straight after it is what it prints.
 */
final class Page {
  static final String MAIN = "Snippets";

  private static final Pattern SNIPPET =
      Pattern.compile(
          "(?ms)(?<exempt>^<!-- not compiled -->\\n)?^```java\\n(?<code>.*?)^```\\n"
              + "(\\n```text\\n(?<output>.*?)^```\\n)?");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;");
  private static final Pattern TYPE =
      Pattern.compile(
          "(?m)^(?:[a-z]+ )*(?:interface|class|record|enum) (?<name>\\w+)(?:.*}$|(?s:.*?)^})");
  private static final Pattern BARE_METHOD = Pattern.compile("(?m)^@(Einsum|Gradient)\\([^;]*;");

  private final StringBuilder imports =
      new StringBuilder("import org.einsum4j.*; import java.util.*; import java.nio.file.*;\n");
  private final Map<String, String> types = new LinkedHashMap<>();
  private final StringBuilder statements = new StringBuilder();
  private final List<String> expectedLines = new ArrayList<>();

  Page(String markdown) {
    Matcher snippet = SNIPPET.matcher(markdown.replace("\r\n", "\n"));
    while (snippet.find()) {
      if (snippet.group("exempt") == null) {
        add(snippet.group("code"));
        if (snippet.group("output") != null) {
          expectedLines.addAll(snippet.group("output").lines().toList());
        }
      }
    }
  }

  private void add(String code) {
    String rest = take(IMPORT, code, found -> imports.append(found.group()).append('\n'));
    rest = take(TYPE, rest, found -> addType(found.group("name"), found.group()));
    StringBuilder methods = new StringBuilder();
    rest = take(BARE_METHOD, rest, found -> methods.append(found.group()).append('\n'));
    if (!methods.isEmpty()) {
      String name = "Methods" + types.size();
      addType(name, "interface " + name + " {\n" + methods + "}");
    }
    statements.append(rest);
  }

  private void addType(String name, String declaration) {
    if (types.put(name, declaration) != null) {
      throw new IllegalArgumentException("the page declares " + name + " twice");
    }
    if (declaration.contains("static void main(")) {
      statements.append(name).append(".main(args);\n");
    }
  }

  /** Hands over each match, and gives the code without them. */
  private static String take(Pattern pattern, String code, Consumer<Matcher> taker) {
    Matcher matcher = pattern.matcher(code);
    while (matcher.find()) {
      taker.accept(matcher);
    }
    return matcher.replaceAll("");
  }

  /** The source of each type by name, in the unnamed package. {@link #MAIN} runs the statements. */
  Map<String, String> sources() {
    Map<String, String> sources = new LinkedHashMap<>();
    types.forEach((name, declaration) -> sources.put(name, imports + declaration));
    sources.put(
        MAIN,
        "%sclass %s {\npublic static void main(String[] args) throws Exception {\n%s}}"
            .formatted(imports, MAIN, statements));
    return sources;
  }

  List<String> expectedLines() {
    return expectedLines;
  }
}
