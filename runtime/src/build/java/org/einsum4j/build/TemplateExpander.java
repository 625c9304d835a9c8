package org.einsum4j.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes one class for each element type or algebra from a single template, since Java has no
 * generics over primitives. {@code src/templates/README.md} describes the template language.
 */
public final class TemplateExpander {
  private static final Pattern DIRECTIVE = Pattern.compile("\\s*// #(\\w+)\\s*(.*)");
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)\\$");
  private static final Pattern ROWS = Pattern.compile("(\\w+)(?: as (\\w+))?(?: where (.+))?");
  private static final Pattern CLASS_NAME = Pattern.compile("(?m)^[a-z ]*class (\\w+)");

  private final Path templates;

  TemplateExpander(Path templates) {
    this.templates = templates;
  }

  /** Takes the folder of templates, the folder to fill, and the project's version. */
  public static void main(String[] args) throws IOException {
    new TemplateExpander(Path.of(args[0])).expandInto(Path.of(args[1]), args[2]);
  }

  void expandInto(Path target, String version) throws IOException {
    Files.createDirectories(target);
    Set<Path> stale = new HashSet<>(javaFiles(target));
    for (Path template : javaFiles(templates)) {
      Path folder = target.resolve(templates.relativize(template)).getParent();
      List<String> lines = Files.readAllLines(template);
      Matcher header = DIRECTIVE.matcher(lines.get(0));
      List<Map<String, String>> scopes = List.of(new HashMap<>(Map.of("version", version)));
      if (header.matches()) {
        scopes = rows(header.group(2), scopes.get(0));
        lines = lines.subList(1, lines.size());
      }
      for (Map<String, String> scope : scopes) {
        String source =
            "// Expanded from " + template.getFileName() + "; edit that.\n" + expand(lines, scope);
        String name = CLASS_NAME.matcher(source).results().findFirst().orElseThrow().group(1);
        Path file = Files.createDirectories(folder).resolve(name + ".java");
        // An untouched file keeps the compiler from starting over.
        if (!stale.remove(file) || !Files.readString(file).equals(source)) {
          Files.writeString(file, source);
        }
      }
    }
    for (Path file : stale) {
      Files.delete(file);
    }
  }

  private static List<Path> javaFiles(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
  }

  private String expand(List<String> lines, Map<String, String> scope) throws IOException {
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < lines.size()) {
      int end = at;
      while (end < lines.size() && keyword(lines.get(end)).isEmpty()) {
        end++;
      }
      if (end > at) {
        out.append(substitute(String.join("\n", lines.subList(at, end)), scope)).append('\n');
        at = end;
      } else if (keyword(lines.get(at)).equals("let")) {
        String[] macro = argument(lines.get(at++)).split(" = ", 2);
        scope.put(macro[0], macro[1]);
      } else {
        at = expandBlock(lines, at, scope, out);
      }
    }
    return out.toString();
  }

  /** Expands the block that opens at {@code start}, and returns the line after its end. */
  private int expandBlock(
      List<String> lines, int start, Map<String, String> scope, StringBuilder out)
      throws IOException {
    int otherwise = -1;
    int end = start;
    for (int depth = 1; depth > 0; ) {
      switch (keyword(lines.get(++end))) {
        case "", "let" -> {}
        case "else" -> otherwise = depth == 1 ? end : otherwise;
        case "end" -> depth--;
        default -> depth++;
      }
    }
    String argument = substitute(argument(lines.get(start)), scope);
    List<Map<String, String>> scopes =
        switch (keyword(lines.get(start))) {
          case "if" -> holds(argument, scope) ? List.of(scope) : List.of();
          case "each" -> rows(argument, scope);
          case "for" -> range(argument, scope);
          default -> throw new IllegalArgumentException("unknown directive: " + lines.get(start));
        };
    for (Map<String, String> inner : scopes) {
      out.append(expand(lines.subList(start + 1, otherwise < 0 ? end : otherwise), inner));
    }
    if (scopes.isEmpty() && otherwise >= 0) {
      out.append(expand(lines.subList(otherwise + 1, end), scope));
    }
    return end + 1;
  }

  private static String keyword(String line) {
    Matcher directive = DIRECTIVE.matcher(line);
    return directive.matches() ? directive.group(1) : "";
  }

  private static String argument(String line) {
    return DIRECTIVE.matcher(line).replaceFirst("$2");
  }

  private static List<Map<String, String>> range(String argument, Map<String, String> scope) {
    String[] parts = argument.split(" < | ", 3);
    List<Map<String, String>> scopes = new ArrayList<>();
    for (int value = 0; value < Integer.parseInt(parts[1]); value++) {
      Map<String, String> inner = new HashMap<>(scope);
      inner.put(parts[0], Integer.toString(value));
      scopes.add(argument.endsWith(" descending") ? 0 : value, inner);
    }
    return scopes;
  }

  private List<Map<String, String>> rows(String argument, Map<String, String> scope)
      throws IOException {
    Matcher query = ROWS.matcher(argument);
    if (!query.matches()) {
      throw new IllegalArgumentException("not a choice of rows: " + argument);
    }
    List<String[]> table =
        Files.readAllLines(templates.resolve(query.group(1) + ".table")).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> line.strip().split("\\s*\\|\\s*", -1))
            .toList();
    String prefix = query.group(2) == null ? "" : query.group(2);
    List<Map<String, String>> scopes = new ArrayList<>();
    for (String[] row : table.subList(1, table.size())) {
      Map<String, String> inner = new HashMap<>(scope);
      for (int column = 0; column < row.length; column++) {
        inner.put(prefix + table.get(0)[column], row[column]);
      }
      if (query.group(3) == null || holds(query.group(3), inner)) {
        scopes.add(inner);
      }
    }
    return scopes;
  }

  private static boolean holds(String condition, Map<String, String> scope) {
    if (condition.contains(" or ")) {
      return Arrays.stream(condition.split(" or ")).anyMatch(part -> holds(part, scope));
    }
    if (condition.contains(" and ")) {
      return Arrays.stream(condition.split(" and ")).allMatch(part -> holds(part, scope));
    }
    if (condition.startsWith("!")) {
      return !holds(condition.substring(1), scope);
    }
    String[] sides = condition.split("=", 2);
    return value(sides[0], scope).equals(sides.length == 2 ? sides[1] : "yes");
  }

  private static String value(String name, Map<String, String> scope) {
    String value = scope.get(name);
    if (value == null) {
      throw new IllegalArgumentException("no table in scope has a column " + name);
    }
    return value;
  }

  private static String substitute(String text, Map<String, String> scope) {
    StringBuilder out = new StringBuilder();
    Matcher variable = VARIABLE.matcher(text);
    int at = 0;
    while (variable.find(at)) {
      out.append(text, at, variable.start());
      String value = value(variable.group(1), scope);
      at = variable.end();
      if (value.contains("@1")) {
        int number = 1;
        do {
          int end = endOfArgument(text, at + 1);
          value = value.replace("@" + number++, text.substring(at + 1, end).strip());
          at = end;
        } while (text.charAt(at) == ',');
        at++;
      }
      out.append(substitute(value, scope));
    }
    return out.append(text, at, text.length()).toString();
  }

  private static int endOfArgument(String text, int start) {
    int at = start;
    for (int depth = 0; depth > 0 || ",)".indexOf(text.charAt(at)) < 0; at++) {
      depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
    }
    return at;
  }
}
