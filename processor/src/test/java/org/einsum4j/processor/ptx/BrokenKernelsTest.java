package org.einsum4j.processor.ptx;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.processor.ptx.Operations.FLOAT_PRODUCT;
import static org.einsum4j.processor.ptx.Operations.unary;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Random;
import java.util.function.UnaryOperator;
import org.einsum4j.cuda.kernels.Operation;
import org.einsum4j.cuda.kernels.Template;
import org.einsum4j.executor.Fault;
import org.einsum4j.internal.cuda.SimulatedGpus;
import org.einsum4j.internal.cuda.launch.Launcher;
import org.einsum4j.processor.ptx.Cells.Layout;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The proofs would notice a fault in the real kernels. */
class BrokenKernelsTest {
  private static final String BARRIER = "bar.sync 0;\n";

  private final SimulatedGpus gpus = SimulatedGpus.install(1);

  @AfterEach
  void uninstall() {
    gpus.close();
  }

  private static StepTrial trial(Operation operation, String equation, int... extents) {
    return new StepTrial(operation, equation, Layout.DENSE, new Random(1), extents);
  }

  /** Four large tiles, each with two bands of rows and a partial last panel. */
  private static StepTrial product() {
    return trial(FLOAT_PRODUCT, "ij,jk->ik", 250, 19, 250);
  }

  private static StepTrial transposition() {
    return trial(unary(FLOAT_PRODUCT), "ij->ji", 64, 45);
  }

  private static Fault faultOf(StepTrial trial, UnaryOperator<String> edit) {
    return assertThrows(
        Fault.class,
        () -> trial.check((gpu, space) -> Launcher.run(gpu, space, trial.kernels(edit))));
  }

  private static String withoutBarrier(String ptx, int which) {
    int at = ptx.indexOf(BARRIER);
    for (int n = 0; n < which && at >= 0; n++) {
      at = ptx.indexOf(BARRIER, at + 1);
    }
    return at < 0 ? ptx : ptx.substring(0, at) + ptx.substring(at + BARRIER.length());
  }

  private static void assertEveryBarrierIsNeeded(Template template, StepTrial trial) {
    int barriers = template.text().split(BARRIER, -1).length - 1;
    assertThat(barriers).isAtLeast(2);
    for (int n = 0; n < barriers; n++) {
      int which = n;
      assertThat(faultOf(trial, ptx -> withoutBarrier(ptx, which)))
          .hasMessageThat()
          .containsMatch("race in shared memory|uninitialised shared memory");
    }
  }

  @Test
  void removingAnyBarrierIsCaught() {
    assertEveryBarrierIsNeeded(Template.contractions(FLOAT_PRODUCT).get(0), product());
    assertEveryBarrierIsNeeded(Template.transposition(unary(FLOAT_PRODUCT)), transposition());
  }

  /** Each kernel keeps an index in range by comparing it, then selecting it or 0. */
  @Test
  void aBoundThatIsOneTooHighIsCaught() {
    UnaryOperator<String> inclusive =
        ptx ->
            ptx.replaceAll("setp.lt(.u32 (%p\\d+),.*\nselp.s32 %r\\d+,%r\\d+,0,\\2;)", "setp.le$1");
    StepTrial map = trial(FLOAT_PRODUCT, "i,i->i", 100);
    StepTrial reduction = trial(FLOAT_PRODUCT, "ij,j->i", 5, 9);
    for (StepTrial trial : new StepTrial[] {product(), transposition(), map, reduction}) {
      assertThat(faultOf(trial, inclusive)).hasMessageThat().contains("out of bounds");
    }
  }
}
