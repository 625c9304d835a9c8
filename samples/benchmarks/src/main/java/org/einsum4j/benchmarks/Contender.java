package org.einsum4j.benchmarks;

/** What is timed on the workloads, and how the chart marks it. */
enum Contender {
  EINSUM4J("einsum4j", "#1f2328", ""),
  PLAIN_LOOPS("plain loops", "#6e7781", "M-4 -4h8v8h-8z"),
  EJML("EJML", "#009e73", "M0 -5.5L5.5 0L0 5.5L-5.5 0z"),
  NUMPY("NumPy", "#0072b2", "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z"),
  PYTORCH("PyTorch", "#d55e00", "M0 -5.5L5.5 4.5H-5.5z");

  final String title;
  final String colour;

  /** An SVG path around the origin. Shapes differ, so that colour is not the only clue. */
  final String marker;

  Contender(String title, String colour, String marker) {
    this.title = title;
    this.colour = colour;
    this.marker = marker;
  }
}
