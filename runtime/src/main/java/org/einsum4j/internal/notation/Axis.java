package org.einsum4j.internal.notation;

import java.util.List;

/**
 * One place in a subscript: a label, a group of labels that share an axis, or the ellipsis.
 *
 * @param labels outermost first; never empty, and a group never holds the ellipsis
 */
public record Axis(List<String> labels) {
  /** The label that stands for all the axes of an ellipsis. */
  public static final String ELLIPSIS = "...";

  public Axis {
    labels = List.copyOf(labels);
  }

  public static Axis of(String label) {
    return new Axis(List.of(label));
  }

  public boolean isGroup() {
    return labels.size() > 1;
  }

  public boolean isEllipsis() {
    return labels.get(0).equals(ELLIPSIS);
  }
}
