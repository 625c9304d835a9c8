package org.einsum4j.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/** The workloads' times as Markdown. */
final class WorkloadTable {
  private WorkloadTable() {}

  static String of(List<Row> rows) {
    List<Contender> contenders =
        Arrays.stream(Contender.values())
            .filter(
                contender -> rows.stream().anyMatch(row -> row.seconds().containsKey(contender)))
            .toList();
    OptionalDouble meanLog =
        rows.stream().flatMapToDouble(row -> row.speedUp().stream()).map(Math::log).average();
    List<String> titles = new ArrayList<>(List.of("family", "workload", "equation", "extents"));
    int textColumns = titles.size();
    contenders.forEach(contender -> titles.add(contender.title));
    meanLog.ifPresent(unused -> titles.add("speed-up"));

    StringBuilder table = new StringBuilder(Text.tableHeading(titles, textColumns));
    for (Row row : rows) {
      Workload workload = row.workload();
      List<String> cells =
          new ArrayList<>(
              List.of(
                  workload.family,
                  workload.title(),
                  "`" + workload.equation + "`",
                  workload.extents));
      for (Contender contender : contenders) {
        Double seconds = row.seconds().get(contender);
        cells.add(seconds == null ? "" : Text.number(1e3 * seconds));
      }
      row.speedUp().ifPresent(speedUp -> cells.add(Text.number(speedUp)));
      table.append(Text.tableRow(cells));
    }
    table.append("\nTimes are in milliseconds a call.");
    meanLog.ifPresent(
        mean ->
            table
                .append(
                    " The speed-up is over the faster of NumPy and PyTorch, so under 1 is a loss.")
                .append(" Its geometric mean is ")
                .append(Text.number(Math.exp(mean)))
                .append('.'));
    return table.append('\n').toString();
  }
}
