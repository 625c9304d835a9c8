package org.einsum4j.samples;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.Einsum;
import org.einsum4j.Semiring;

/**
 * The forward pass of a hidden Markov model, in logarithms, where probabilities would underflow.
 */
public final class HiddenMarkovModel {
  private static final int STATES = 16;
  private static final int SYMBOLS = 6;
  private static final int STEPS = 2000;

  interface Kernels {
    @Einsum(value = "i,ij,j->j", semiring = Semiring.LOG_SUM_EXP)
    double[] forward(double[] before, double[][] transitions, double[] emission);

    @Einsum(value = "i->", semiring = Semiring.LOG_SUM_EXP)
    double total(double[] states);

    @Einsum("ij->ji")
    double[][] transpose(double[][] matrix);
  }

  private HiddenMarkovModel() {}

  public static void main(String[] args) {
    Kernels kernels = new HiddenMarkovModel_KernelsImpl();
    Random random = new Random(6);
    double[][] start = distributions(random, 1, STATES);
    double[][] transitions = distributions(random, STATES, STATES);
    double[][] emissions = distributions(random, STATES, SYMBOLS);
    int[] observed = random.ints(STEPS, 0, SYMBOLS).toArray();

    double[][] logTransitions = logarithms(transitions);
    double[][] logEmissionsBySymbol = kernels.transpose(logarithms(emissions));
    double[] states = logarithms(start)[0];
    for (int symbol : observed) {
      states = kernels.forward(states, logTransitions, logEmissionsBySymbol[symbol]);
    }
    double logLikelihood = kernels.total(states);

    double expected = byRescaling(start[0], transitions, emissions, observed);
    Support.checkClose("the log-likelihood", logLikelihood, expected, 1e-7);
    Support.report(
        HiddenMarkovModel.class, "%d observations have probability e^%.1f", STEPS, logLikelihood);
  }

  /**
   * The textbook's way round underflow: plain probabilities, brought to a sum of 1 at each step.
   */
  private static double byRescaling(
      double[] start, double[][] transitions, double[][] emissions, int[] observed) {
    double[] states = start;
    double logLikelihood = 0;
    for (int symbol : observed) {
      double[] next = new double[STATES];
      for (int from = 0; from < STATES; from++) {
        for (int to = 0; to < STATES; to++) {
          next[to] += states[from] * transitions[from][to] * emissions[to][symbol];
        }
      }
      logLikelihood += Math.log(Arrays.stream(next).sum());
      states = normalised(next);
    }
    return logLikelihood;
  }

  private static double[][] distributions(Random random, int count, int outcomes) {
    double[][] rows = new double[count][];
    Arrays.setAll(rows, row -> normalised(random.doubles(outcomes).toArray()));
    return rows;
  }

  private static double[] normalised(double[] weights) {
    double sum = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / sum).toArray();
  }

  private static double[][] logarithms(double[][] rows) {
    return Arrays.stream(rows)
        .map(row -> Arrays.stream(row).map(Math::log).toArray())
        .toArray(double[][]::new);
  }
}
