package org.einsum4j.samples;

import java.util.Random;
import org.einsum4j.Addend;
import org.einsum4j.AddendScale;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Gradient;
import org.einsum4j.Out;
import org.einsum4j.Scale;

/**
 * Trains a two-layer network to tell a ring from what lies in and around it, with generated
 * gradients.
 */
public final class Training {
  private static final int POINTS = 400;
  private static final int HIDDEN = 32;
  private static final int STEPS = 600;
  private static final double RATE = 0.2;
  private static final double MOMENTUM = 0.9;

  interface Kernels {
    @Einsum("bi,io->bo")
    DoubleTensor dense(DoubleTensor x, DoubleTensor w, @Addend DoubleTensor bias);

    @Gradient(of = "dense", wrt = "x")
    DoubleTensor denseByX(DoubleTensor x, DoubleTensor w, DoubleTensor bias, DoubleTensor dDense);

    @Gradient(of = "dense", wrt = "w")
    DoubleTensor denseByW(DoubleTensor x, DoubleTensor w, DoubleTensor bias, DoubleTensor dDense);

    @Gradient(of = "dense", wrt = "bias")
    DoubleTensor denseByBias(
        DoubleTensor x, DoubleTensor w, DoubleTensor bias, DoubleTensor dDense);

    @Einsum("...->...")
    void blend(DoubleTensor x, @Scale double a, @Out @Addend DoubleTensor y, @AddendScale double b);
  }

  private static final Kernels KERNELS = new Training_KernelsImpl();

  private record Parameter(DoubleTensor value, DoubleTensor velocity) {
    Parameter(Random random, double deviation, int... shape) {
      this(Support.gaussian(random, deviation, shape), DoubleTensor.zeros(shape));
    }

    void descend(DoubleTensor gradient) {
      KERNELS.blend(gradient, 1, velocity, MOMENTUM);
      KERNELS.blend(velocity, -RATE, value, 1);
    }
  }

  private record Layer(Parameter w, Parameter bias) {
    Layer(Random random, double deviation, int inputs, int outputs) {
      this(
          new Parameter(random, deviation, inputs, outputs),
          new Parameter(random, deviation, outputs));
    }

    DoubleTensor forward(DoubleTensor x) {
      return KERNELS.dense(x, w.value, bias.value);
    }

    /** Takes one step down the gradient, and gives the gradient of the input. */
    DoubleTensor backward(DoubleTensor x, DoubleTensor dy) {
      DoubleTensor dx = KERNELS.denseByX(x, w.value, bias.value, dy);
      w.descend(KERNELS.denseByW(x, w.value, bias.value, dy));
      bias.descend(KERNELS.denseByBias(x, w.value, bias.value, dy));
      return dx;
    }
  }

  private Training() {}

  public static void main(String[] args) {
    Random random = new Random(5);
    Layer first = new Layer(random, 1, 2, HIDDEN);
    Layer second = new Layer(random, 0.1, HIDDEN, 1);

    DoubleTensor points = Support.gaussian(random, 1, POINTS, 2);
    for (int step = 0; step < STEPS; step++) {
      DoubleTensor hidden = relu(first.forward(points));
      DoubleTensor dLogits = lossGradient(second.forward(hidden), points);
      first.backward(points, whereActive(hidden, second.backward(hidden, dLogits)));
    }

    DoubleTensor unseen = Support.gaussian(random, 1, POINTS, 2);
    DoubleTensor logits = second.forward(relu(first.forward(unseen)));
    int right = 0;
    for (int point = 0; point < POINTS; point++) {
      right += (logits.get(point, 0) > 0) == onRing(unseen, point) ? 1 : 0;
    }
    Support.check(right > 0.9 * POINTS, "only " + right + " points are classified rightly");
    Support.report(
        Training.class, "after %d steps, %d of %d unseen points are right", STEPS, right, POINTS);
  }

  private static boolean onRing(DoubleTensor points, int point) {
    double radius = Math.hypot(points.get(point, 0), points.get(point, 1));
    return radius > 0.75 && radius < 1.65;
  }

  /** The gradient of the mean cross-entropy. */
  private static DoubleTensor lossGradient(DoubleTensor logits, DoubleTensor points) {
    double[] gradient = logits.toArray();
    for (int point = 0; point < POINTS; point++) {
      double probability = 1 / (1 + Math.exp(-gradient[point]));
      gradient[point] = (probability - (onRing(points, point) ? 1 : 0)) / POINTS;
    }
    return DoubleTensor.wrap(gradient, POINTS, 1);
  }

  private static DoubleTensor relu(DoubleTensor x) {
    return whereActive(x, x);
  }

  private static DoubleTensor whereActive(DoubleTensor activations, DoubleTensor values) {
    double[] gates = activations.toArray();
    double[] kept = values.toArray();
    for (int n = 0; n < kept.length; n++) {
      kept[n] = gates[n] > 0 ? kept[n] : 0;
    }
    return DoubleTensor.wrap(kept, values.shape());
  }
}
