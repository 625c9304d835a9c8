package org.einsum4j.executor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A module's text, cut into kernels. Each is decoded only when it is asked for. */
public final class ParsedModule {
  private static final Pattern COMMENT = Pattern.compile("//[^\n]*|/\\*.*?\\*/", Pattern.DOTALL);
  private static final Pattern HEADER =
      Pattern.compile("\\s*\\.version \\d\\.\\d\\s+\\.target sm_\\d+\\s+\\.address_size 64");
  private static final Pattern ENTRY = Pattern.compile("(?:\\.visible\\s+)?\\.entry\\s+([\\w$]+)");

  /** What is declared outside any kernel. */
  private final List<String> declarations = new ArrayList<>();

  private final Map<String, String> entries = new HashMap<>();
  private final Map<String, Kernel> kernels = new ConcurrentHashMap<>();

  public ParsedModule(String ptx) {
    if (!US_ASCII.newEncoder().canEncode(ptx)) {
      throw new Fault("PTX must be ASCII, even in comments");
    }
    String text = COMMENT.matcher(ptx).replaceAll("");
    Matcher header = HEADER.matcher(text);
    if (!header.lookingAt()) {
      throw new Fault("a module must start with .version, .target and .address_size 64");
    }
    int position = header.end();
    for (Matcher entry = ENTRY.matcher(text); entry.find(position); ) {
      declarations.add(text.substring(position, entry.start()));
      position = endOfBody(text, entry.end());
      if (entries.put(entry.group(1), text.substring(entry.end(), position)) != null) {
        throw new Fault("two kernels are named " + entry.group(1));
      }
    }
    declarations.add(text.substring(position));
  }

  public Kernel kernel(String name) {
    return kernels.computeIfAbsent(name, this::decode);
  }

  private Kernel decode(String name) {
    String entry = entries.get(name);
    if (entry == null) {
      throw new Fault("no kernel is named " + name + " among " + entries.keySet());
    }
    int body = entry.indexOf('{');
    return new Kernel(
        name, entry.substring(0, body), String.join("", declarations) + entry.substring(body));
  }

  private static int endOfBody(String text, int from) {
    for (int at = from, depth = 0; at < text.length(); at++) {
      if (text.charAt(at) == '{') {
        depth++;
      } else if (text.charAt(at) == '}' && --depth == 0) {
        return at + 1;
      }
    }
    throw new Fault("a kernel's body is not closed");
  }
}
