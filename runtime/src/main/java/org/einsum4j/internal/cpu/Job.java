package org.einsum4j.internal.cpu;

import java.util.concurrent.atomic.AtomicLong;

/** Numbered tasks that any thread may do in any order. */
abstract class Job {
  /** Work below this many cycles a thread does not repay waking one. */
  private static final double CYCLES_PER_THREAD = 30_000;

  private final AtomicLong next = new AtomicLong();
  private long tasks;
  

  /** How many of the allowed threads are worth using for work of about that many cycles. */
  static int threadsFor(double cycles, int allowed) {
    return (int) Math.max(1, Math.min(allowed, cycles / CYCLES_PER_THREAD));
  }

  /** Returns when all the tasks are done, and throws what any of them threw. */
  final void run(long taskCount, int threads) {
    tasks = taskCount;
    if (threads > 1 && taskCount > 1) {
      Workers.share(this, (int) Math.min(threads, taskCount) - 1);
    } else {
      work();
    }
  }

  /** One thread's share: sets up, then does tasks for as long as {@link #claim} gives them. */
  abstract void work();

  /** A task that nobody has taken, or -1. */
  final long claim() {
    long task = next.getAndIncrement();
    return task < tasks ? task : -1;
  }

  final void cancel() {
    next.set(tasks);
  }

  /** Where the part {@code index} starts when {@code total} is cut into equal parts. */
  static long cut(long total, long parts, long index) {
    return total / parts * index + total % parts * index / parts;
  }
}
