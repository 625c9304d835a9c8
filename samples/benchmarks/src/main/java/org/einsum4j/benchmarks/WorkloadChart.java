package org.einsum4j.benchmarks;

import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The workloads' times as an SVG dot plot, in multiples of einsum4j's on a logarithmic axis. It has
 * its own background, so that it reads the same on light and dark pages.
 */
final class WorkloadChart {
  private static final int WIDTH = 820;
  private static final int MARGIN = 20;
  private static final int LEFT = 360;
  private static final int RIGHT = WIDTH - 30;
  private static final int TOP = 104;
  private static final int ROW = 23;
  private static final String INK = Contender.EINSUM4J.colour;
  private static final String FAINT = "#57606a";

  private final List<Row> rows;
  private final int bottom;
  private final StringBuilder svg = new StringBuilder();

  /** The ends of the axis, as powers of 2. */
  private final int lowest;

  private final int highest;

  private WorkloadChart(List<Row> rows) {
    this.rows = rows;
    this.bottom = TOP + ROW * rows.size();
    DoubleSummaryStatistics powers =
        rows.stream()
            .flatMapToDouble(
                row ->
                    row.seconds().values().stream().mapToDouble(time -> power(time / row.ours())))
            .summaryStatistics();
    this.lowest = (int) Math.min(-1, Math.floor(powers.getMin()));
    this.highest = (int) Math.max(1, Math.ceil(powers.getMax()));
  }

  /** Takes lines to print under the plot. */
  static String of(List<Row> rows, List<String> footnotes) {
    return new WorkloadChart(rows).draw(footnotes);
  }

  private String draw(List<String> footnotes) {
    int height = bottom + 20 + 16 * footnotes.size();
    svg.append(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
        font-family="Helvetica, Arial, sans-serif" font-size="13" role="img">
        <title>Time for each workload, as a multiple of einsum4j's</title>
        <rect x="0.5" y="0.5" width="%3$s" height="%4$s" rx="8" fill="#ffffff" stroke="#d0d7de"/>
        """
            .formatted(WIDTH, height, WIDTH - 1, height - 1));
    text(
        MARGIN,
        30,
        INK,
        "font-size=\"16\" font-weight=\"bold\"",
        "Time as a multiple of einsum4j's");
    text(MARGIN, 50, FAINT, "", "A mark to the right of the dark line is slower than einsum4j.");
    drawLegend();
    drawAxis();
    for (int n = 0; n < rows.size(); n++) {
      drawRow(n);
    }
    for (int n = 0; n < footnotes.size(); n++) {
      text(MARGIN, bottom + 22 + 16 * n, FAINT, "font-size=\"11\"", footnotes.get(n));
    }
    return svg.append("</svg>\n").toString();
  }

  private void drawLegend() {
    Set<Contender> others = EnumSet.noneOf(Contender.class);
    rows.forEach(row -> others.addAll(row.seconds().keySet()));
    others.remove(Contender.EINSUM4J);
    int x = LEFT + 6;
    for (Contender contender : others) {
      mark(contender, x, 71);
      text(x + 11, 75, INK, "", contender.title);
      x += 110;
    }
  }

  private void drawAxis() {
    text(LEFT - 24, TOP - 7, FAINT, "text-anchor=\"end\"", "einsum4j");
    for (int power = lowest; power <= highest; power++) {
      int x = x(power);
      line(x, TOP, x, bottom, power == 0 ? INK : "#e4e8ec", power == 0 ? 2 : 1);
      String label = power < 0 ? "1/" + (1 << -power) : Integer.toString(1 << power);
      text(x, TOP - 7, FAINT, "text-anchor=\"middle\"", label);
    }
  }

  private void drawRow(int n) {
    Row row = rows.get(n);
    Workload workload = row.workload();
    int top = TOP + n * ROW;
    int baseline = top + 16;
    if (n == 0 || !workload.family.equals(rows.get(n - 1).workload().family)) {
      line(MARGIN, top, RIGHT, top, "#d0d7de", 1);
    }
    text(MARGIN, baseline, INK, "", workload.title());
    text(
        130,
        baseline,
        INK,
        "font-family=\"Menlo, Consolas, monospace\" font-size=\"12\"",
        workload.equation);
    text(LEFT - 24, baseline, FAINT, "text-anchor=\"end\"", Text.time(row.ours()));
    row.seconds()
        .forEach(
            (contender, seconds) -> {
              if (contender != Contender.EINSUM4J) {
                mark(contender, x(power(seconds / row.ours())), top + 12);
              }
            });
  }

  private static double power(double ratio) {
    return Math.log(ratio) / Math.log(2);
  }

  private int x(double power) {
    return (int) Math.round(LEFT + (RIGHT - LEFT) * (power - lowest) / (highest - lowest));
  }

  private void mark(Contender contender, int x, int y) {
    svg.append(
        "<path transform=\"translate(%s %s)\" d=\"%s\" fill=\"%s\" stroke=\"#ffffff\" stroke-width=\"0.7\"/>\n"
            .formatted(x, y, contender.marker, contender.colour));
  }

  private void line(int x1, int y1, int x2, int y2, String colour, int width) {
    svg.append(
        "<path d=\"M%s %sL%s %s\" stroke=\"%s\" stroke-width=\"%s\"/>\n"
            .formatted(x1, y1, x2, y2, colour, width));
  }

  private void text(int x, int y, String colour, String attributes, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    svg.append(
        "<text x=\"%s\" y=\"%s\" fill=\"%s\" %s>%s</text>\n"
            .formatted(x, y, colour, attributes, escaped));
  }
}
