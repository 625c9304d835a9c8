package org.einsum4j.gpucheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.einsum4j.Device;

/**
 * The times of {@code torch.einsum}.
 *
 * @param description its version and device, or why there are no times
 * @param seconds for each workload, as far as it got
 */
record Torch(String description, List<Double> seconds) {

  static Torch time(String python, Device device, List<Workload> workloads, Duration each)
      throws InterruptedException {
    try (InputStream script = Torch.class.getResourceAsStream("time_torch.py")) {
      List<String> command = new ArrayList<>();
      command.addAll(List.of(python, "-c", new String(script.readAllBytes(), UTF_8)));
      command.addAll(List.of(device.toString(), Long.toString(each.toMillis())));
      workloads.forEach(workload -> command.add(workload.toString()));
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      List<String> lines = process.inputReader(UTF_8).lines().toList();
      int status = process.waitFor();
      return lines.isEmpty()
          ? new Torch("not timed, since " + python + " ended with status " + status, List.of())
          : new Torch(lines.get(0), lines.stream().skip(1).map(Double::valueOf).toList());
    } catch (IOException e) {
      return new Torch("not timed. " + e.getMessage(), List.of());
    }
  }

  /** NaN where there is no time. */
  double secondsFor(int workload) {
    return workload < seconds.size() ? seconds.get(workload) : Double.NaN;
  }
}
