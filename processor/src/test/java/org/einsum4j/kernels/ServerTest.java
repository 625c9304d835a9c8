package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.kernels.Tensors.floats;
import static org.einsum4j.kernels.Tensors.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.einsum4j.Device;
import org.einsum4j.FloatTensor;
import org.einsum4j.harness.Compiled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** One instance under many callers. The timeout only turns a deadlock into a failure. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServerTest {
  private static final Compiled.Instance KERNELS =
      Compiled.of(
              """
              @Einsum("ij,jk,kl->il") FloatTensor chain(FloatTensor a, FloatTensor b, FloatTensor c);
              @Einsum("ij,j->i") FloatTensor apply(FloatTensor a, FloatTensor v);
              @Einsum("ij->ji") void turn(float[][] a, @Out float[][] y);
              """,
              "-Aeinsum4j.cuda=false")
          .on(Device.cpu());

  /** Shared intermediates, the pool, and the tables that compare rows, on a caller's own data. */
  private static void callEach(int caller) {
    Random random = new Random(caller);
    int n = 60 + caller % 64;
    FloatTensor a = whole(random, n, n);
    FloatTensor b = whole(random, n, n);
    float[] chained = Tensors.product(FloatTensor.wrap(Tensors.product(a, b), n, n), a);
    FloatTensor tall = whole(random, 1500, n);
    float[] applied = Tensors.product(tall, a.slice(1, 0, 1));
    for (int round = 0; round < 3; round++) {
      assertArrayEquals(chained, floats(KERNELS.call("chain", a, b, a)), 0);
      assertArrayEquals(applied, floats(KERNELS.call("apply", tall, a.select(1, 0))), 0);
      float[][] square = new float[20][20];
      square[round][19] = caller + 1;
      KERNELS.call("turn", square, square);
      assertThat(new float[] {square[round][19], square[19][round]})
          .isEqualTo(new float[] {0, caller + 1});
    }
  }

  private static void callAtOnce(ExecutorService executor, int callers) throws Exception {
    CyclicBarrier start = new CyclicBarrier(callers);
    List<Callable<Integer>> tasks =
        IntStream.range(0, callers)
            .<Callable<Integer>>mapToObj(
                caller ->
                    () -> {
                      start.await();
                      callEach(caller);
                      return caller;
                    })
            .toList();
    try {
      for (Future<Integer> done : executor.invokeAll(tasks)) {
        done.get();
      }
    } finally {
      executor.shutdown();
    }
  }

  @Test
  void sixtyFourThreadsAtOnce() throws Exception {
    callAtOnce(Executors.newFixedThreadPool(64), 64);
  }

  @Test
  @EnabledForJreRange(minVersion = 21)
  void virtualThreads() throws Exception {
    Object executor = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    callAtOnce((ExecutorService) executor, 200);
  }

  @Test
  void insideAParallelStream() {
    IntStream.range(0, 32).parallel().forEach(ServerTest::callEach);
  }

  @Test
  void anInterruptedCallerGetsItsAnswerAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    callEach(63);
    assertThat(Thread.interrupted()).isTrue();
  }
}
