package org.einsum4j.benchmarks;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the reports share. Numbers are written the same in every locale. */
final class Text {
  private Text() {}

  /** Three significant digits. */
  static String number(double value) {
    return Double.isFinite(value)
        ? new BigDecimal(value).round(new MathContext(3)).toPlainString()
        : "unknown";
  }

  static String time(double seconds) {
    return seconds < 1e-6 ? number(seconds * 1e9) + " ns" : number(seconds * 1e3) + " ms";
  }

  static String tableRow(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  /** The heading of a Markdown table whose columns after the first few hold numbers. */
  static String tableHeading(List<String> titles, int textColumns) {
    return tableRow(titles)
        + "|"
        + " --- |".repeat(textColumns)
        + " ---: |".repeat(titles.size() - textColumns)
        + "\n";
  }

  /** The hardware and the JVM. */
  static String machine() throws IOException {
    return String.format(
        "%s, %s threads, %s, %s %s",
        processor(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("java.vm.name"),
        System.getProperty("java.version"));
  }

  private static String processor() throws IOException {
    Path linux = Path.of("/proc/cpuinfo");
    List<String> lines = Files.isReadable(linux) ? Files.readAllLines(linux) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
