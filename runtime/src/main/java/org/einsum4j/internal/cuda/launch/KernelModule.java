package org.einsum4j.internal.cuda.launch;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A module of one kernel, and what its first two lines say of it: facts such as its tile's size,
 * and the fields of its parameter with their sizes in words.
 */
final class KernelModule {
  /** How every module starts. */
  static final String START = "// kernel ";

  private static final String FIELDS = "// words ";

  /** A run of 64-bit words in the parameter. */
  record Field(int start, int words) {}

  private final String text;
  private final Map<String, String> facts;
  private final Map<String, Field> fields = new HashMap<>();
  private final int words;

  KernelModule(String text) {
    this.text = text;
    this.facts = line(text, START);
    int end = 0;
    for (Map.Entry<String, String> entry : line(text, FIELDS).entrySet()) {
      Field field = new Field(end, Integer.parseInt(entry.getValue()));
      fields.put(entry.getKey(), field);
      end += field.words();
    }
    this.words = end;
  }

  private static Map<String, String> line(String text, String prefix) {
    int start = text.indexOf(prefix) + prefix.length();
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : text.substring(start, text.indexOf('\n', start)).split(" ", -1)) {
      int sign = pair.indexOf('=');
      pairs.put(pair.substring(0, sign), pair.substring(sign + 1));
    }
    return pairs;
  }

  String text() {
    return text;
  }

  String fact(String key) {
    return requireNonNull(facts.get(key), key);
  }

  int number(String key) {
    return Integer.parseInt(fact(key));
  }

  /** Null if the kernel has no use for it. */
  @Nullable Field field(String name) {
    return fields.get(name);
  }

  int fieldCount() {
    return fields.size();
  }

  int words() {
    return words;
  }
}
