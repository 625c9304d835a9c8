package org.einsum4j.internal.cuda;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a task on many threads at once. */
final class Threads {
  private Threads() {}

  /** Gives each thread its number, waits for all, and throws if any failed. */
  static void run(int count, IntConsumer task) {
    CompletableFuture.allOf(
            IntStream.range(0, count)
                .mapToObj(
                    n ->
                        CompletableFuture.runAsync(
                            () -> task.accept(n), work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
