package org.einsum4j.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.ejml.EjmlVersion;
import org.openjdk.jmh.runner.RunnerException;

/** Times the workloads in every contender, one process at a time, and prints its progress. */
final class WorkloadRace {
  final List<Row> rows;

  /** Each library's version, or why it did not run. */
  final List<String> versions = new ArrayList<>(List.of("EJML " + EjmlVersion.VERSION));

  private final Stopwatch stopwatch;

  WorkloadRace(List<Workload> workloads, Stopwatch stopwatch) {
    this.rows = workloads.stream().map(Row::new).toList();
    this.stopwatch = stopwatch;
  }

  void runJava() throws IOException, RunnerException {
    for (int n = 0; n < rows.size(); n++) {
      runJmh(n, Contender.EINSUM4J, "einsum4j");
      runJmh(n, Contender.PLAIN_LOOPS, "plainLoops");
      if (Ejml.WORKLOADS.contains(rows.get(n).workload())) {
        runJmh(n, Contender.EJML, "ejml");
      }
    }
  }

  private void runJmh(int n, Contender contender, String method)
      throws IOException, RunnerException {
    String workload = rows.get(n).workload().name();
    // Only einsum4j has much code for the JIT to compile.
    Stopwatch used = contender == Contender.EINSUM4J ? stopwatch : stopwatch.halved();
    Stopwatch.Cost cost =
        used.measure(
            WorkloadBenchmarks.class, method, options -> options.param("workload", workload));
    note(n, contender, cost.seconds());
  }

  /** The script prints its library's version and then a time for each workload, or nothing. */
  void runPython(Contender library, String python, Path script)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(python, script.toString()));
    command.add(library.name().toLowerCase(Locale.ROOT));
    command.add("--millis=" + stopwatch.halved().millis());
    command.add("--warm-up=" + Stopwatch.WARM_UP_ITERATIONS);
    command.add("--iterations=" + Stopwatch.ITERATIONS);
    rows.forEach(row -> command.add(row.workload().equation + " " + row.workload().extents));
    Process process;
    try {
      process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      skip(library, "cannot start " + python);
      return;
    }
    try (BufferedReader output = process.inputReader()) {
      String version = output.readLine();
      int timed = 0;
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        note(timed++, library, Double.parseDouble(line));
      }
      if (process.waitFor() != 0) {
        versions.add(library.title + " failed after " + timed + " workloads");
      } else if (version == null) {
        skip(library, "it is not installed for " + python);
      } else {
        versions.add(library.title + " " + version);
      }
    }
  }

  private void skip(Contender library, String reason) {
    System.out.println(library.title + " is left out: " + reason + " (see -Dbench.python)");
    versions.add("no " + library.title);
  }

  private void note(int n, Contender contender, double seconds) {
    rows.get(n).seconds().put(contender, seconds);
    System.out.printf(
        "[%s/%s] %-16s %-12s %s%n",
        n + 1, rows.size(), rows.get(n).workload().title(), contender.title, Text.time(seconds));
  }
}
