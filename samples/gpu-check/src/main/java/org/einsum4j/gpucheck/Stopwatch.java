package org.einsum4j.gpucheck;

import java.time.Duration;
import java.util.stream.LongStream;

/** Times calls that wait for their own work, as {@code time_torch.py} does. */
record Stopwatch(Duration duration) {

  /** The median seconds of a call, after as long again to warm up. */
  double seconds(Runnable call) {
    sortedNanos(call);
    long[] nanos = sortedNanos(call);
    return nanos[nanos.length / 2] / 1e9;
  }

  private long[] sortedNanos(Runnable call) {
    LongStream.Builder nanos = LongStream.builder();
    long now = System.nanoTime();
    long end = now + duration.toNanos();
    do {
      long start = now;
      call.run();
      now = System.nanoTime();
      nanos.add(now - start);
    } while (now < end);
    return nanos.build().sorted().toArray();
  }
}
