package org.einsum4j.internal.notation;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a list of extents such as {@code "i=3, j=3"}. */
public final class SizesParser {
  private final String text;
  private int at;

  private SizesParser(String text) {
    this.text = text;
    this.at = Lexer.skipSpace(text, 0);
  }

  /**
   * The extent of each label that {@code text} names, in its order.
   *
   * @param labels those that may be named
   * @throws IllegalArgumentException with a caret under the mistake
   */
  public static Map<String, Integer> parse(String text, List<String> labels) {
    return new SizesParser(text).entries(labels);
  }

  private Map<String, Integer> entries(List<String> labels) {
    Map<String, Integer> extents = new LinkedHashMap<>();
    while (at < text.length()) {
      int start = at;
      String label = label(labels);
      if (extents.containsKey(label)) {
        throw Caret.mistake(text, start, "'" + label + "' is given twice. Keep one.");
      }
      expect('=', "Expected '=' and an extent, as in \"" + label + "=3\".");
      extents.put(label, extent());
      if (at < text.length()) {
        expect(',', "Expected a comma. An extent is a whole number, as in \"i=3, j=4\".");
      }
    }
    return Collections.unmodifiableMap(extents);
  }

  private String label(List<String> labels) {
    boolean ellipsis = text.startsWith(Axis.ELLIPSIS, at);
    String label = ellipsis ? Axis.ELLIPSIS : text.substring(at, Lexer.identifierEnd(text, at));
    if (label.isEmpty()) {
      throw Caret.mistake(text, at, "Expected a label, as in \"i=3, j=4\".");
    }
    if (!labels.contains(label)) {
      throw Caret.mistake(text, at, unknown(label, labels));
    }
    at = Lexer.skipSpace(text, at + label.length());
    return label;
  }

  private static String unknown(String label, List<String> labels) {
    if (label.equals(Axis.ELLIPSIS)) {
      return "An ellipsis has no fixed extent, and a typical one only in an equation that has one."
          + " Remove it.";
    }
    String problem = "'" + label + "' is not a label of the equation. ";
    if (label.codePoints().allMatch(letter -> labels.contains(Character.toString(letter)))) {
      return problem + "A label is one letter; for longer names, set named = true.";
    }
    return problem + (labels.isEmpty() ? "Remove it." : "Choose from " + labels + ".");
  }

  private int extent() {
    int start = at;
    long extent = 0;
    for (; at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
      extent = extent * 10 + (text.charAt(at) - '0');
      if (extent > Integer.MAX_VALUE) {
        throw Caret.mistake(text, start, "An extent is at most " + Integer.MAX_VALUE + ".");
      }
    }
    if (at == start) {
      throw Caret.mistake(text, at, "Expected an extent: a whole number, 0 or more.");
    }
    at = Lexer.skipSpace(text, at);
    return (int) extent;
  }

  private void expect(char symbol, String problem) {
    if (at == text.length() || text.charAt(at) != symbol) {
      throw Caret.mistake(text, at, problem);
    }
    at = Lexer.skipSpace(text, at + 1);
  }
}
