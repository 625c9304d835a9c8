package org.einsum4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times one JMH benchmark in a new JVM, which has this one's options.
 *
 * @param millis the length of an iteration
 * @param log the file that JMH's own output is added to
 */
record Stopwatch(int millis, Path log) {
  static final int WARM_UP_ITERATIONS = 4;
  static final int ITERATIONS = 5;

  /**
   * What one call costs.
   *
   * @param seconds the median of the iterations' means
   * @param bytes how much is allocated
   */
  record Cost(double seconds, double bytes) {
    Cost orQuicker(Cost other) {
      return other.seconds < seconds ? other : this;
    }
  }

  Cost measure(Class<?> benchmarks, String method, UnaryOperator<ChainedOptionsBuilder> parameters)
      throws IOException, RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmarks.getName() + "." + method) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.SECONDS)
            .forks(1)
            .warmupIterations(WARM_UP_ITERATIONS)
            .warmupTime(TimeValue.milliseconds(millis))
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(millis))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true);
    RunResult result;
    try (var out = new PrintStream(Files.newOutputStream(log, CREATE, APPEND), false, UTF_8)) {
      OutputFormat format = OutputFormatFactory.createFormatInstance(out, VerboseMode.NORMAL);
      result = new Runner(parameters.apply(options).build(), format).runSingle();
    }
    var allocation = result.getSecondaryResults().get("gc.alloc.rate.norm");
    return new Cost(
        result.getPrimaryResult().getStatistics().getPercentile(50),
        allocation == null ? Double.NaN : allocation.getScore());
  }

  Stopwatch halved() {
    return new Stopwatch((millis + 1) / 2, log);
  }

  String method() {
    return String.format(
        "Each time is the median of %s iterations of %s ms, after %s to warm up.",
        ITERATIONS, millis, WARM_UP_ITERATIONS);
  }
}
