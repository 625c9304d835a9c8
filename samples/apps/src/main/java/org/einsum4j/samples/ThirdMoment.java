package org.einsum4j.samples;

import java.util.Random;
import org.einsum4j.Addend;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Out;
import org.einsum4j.Scale;

/** Accumulates the third moment of some observations, batch by batch, with the star contraction. */
public final class ThirdMoment {
  private static final int OBSERVATIONS = 2000;
  private static final int BATCH = 250;
  private static final int FEATURES = 12;

  interface Kernels {
    @Einsum("ij,ik,il->jkl")
    void addStar(
        DoubleTensor a,
        DoubleTensor b,
        DoubleTensor c,
        @Scale double weight,
        @Out @Addend DoubleTensor sum);
  }

  private ThirdMoment() {}

  public static void main(String[] args) {
    Kernels kernels = new ThirdMoment_KernelsImpl();
    DoubleTensor data = DoubleTensor.random(new Random(4), OBSERVATIONS, FEATURES);

    DoubleTensor moment = DoubleTensor.zeros(FEATURES, FEATURES, FEATURES);
    for (int start = 0; start < OBSERVATIONS; start += BATCH) {
      DoubleTensor batch = data.slice(0, start, start + BATCH);
      kernels.addStar(batch, batch, batch, 1.0 / OBSERVATIONS, moment);
    }

    for (int j = 0; j < FEATURES; j++) {
      for (int k = 0; k < FEATURES; k++) {
        for (int l = 0; l < FEATURES; l++) {
          double sum = 0;
          for (int i = 0; i < OBSERVATIONS; i++) {
            sum += data.get(i, j) * data.get(i, k) * data.get(i, l);
          }
          Support.checkClose("a moment", moment.get(j, k, l), sum / OBSERVATIONS, 1e-12);
        }
      }
    }
    Support.report(
        ThirdMoment.class,
        "uniform data gives E[xxx] = %.3f and E[xyz] = %.3f, near 1/4 and 1/8",
        moment.get(0, 0, 0),
        moment.get(0, 1, 2));
  }
}
