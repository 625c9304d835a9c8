package org.einsum4j.samples;

import java.util.Arrays;
import java.util.Random;
import org.einsum4j.Einsum;
import org.einsum4j.Equation;
import org.einsum4j.FloatTensor;

/** Converts activations from NHWC to NCHW, and ports a 1x1 convolution to the new layout. */
public final class ChannelsFirst {
  private static final String ON_NHWC = "nhwc,cd->nhwd";
  private static final String ON_NCHW = "nchw,cd->ndhw";

  interface Kernels {
    @Einsum("nhwc->nchw")
    FloatTensor toNchw(FloatTensor nhwc);

    @Einsum(ON_NHWC)
    FloatTensor convolveNhwc(FloatTensor x, FloatTensor weights);

    @Einsum(ON_NCHW)
    FloatTensor convolveNchw(FloatTensor x, FloatTensor weights);
  }

  private ChannelsFirst() {}

  public static void main(String[] args) {
    Kernels kernels = new ChannelsFirst_KernelsImpl();
    Random random = new Random(3);
    FloatTensor nhwc = FloatTensor.random(random, 4, 28, 36, 24);
    FloatTensor weights = FloatTensor.random(random, 24, 16);

    FloatTensor nchw = kernels.toNchw(nhwc);
    checkSameImages(nhwc, nchw, 0);
    // Where the axes are chosen at run time, copying a view does the same.
    checkSameImages(nhwc, nhwc.moveAxis(-1, 1).copy(), 0);

    Equation ported = Equation.parse(ON_NHWC).channelsFirst(4, 2).equation();
    Support.check(ported.equals(Equation.parse(ON_NCHW)), "the port is " + ported);
    checkSameImages(kernels.convolveNhwc(nhwc, weights), kernels.convolveNchw(nchw, weights), 1e-4);

    Support.report(
        ChannelsFirst.class,
        "%s became %s, and %s became %s",
        Arrays.toString(nhwc.shape()),
        Arrays.toString(nchw.shape()),
        ON_NHWC,
        ported);
  }

  private static void checkSameImages(FloatTensor nhwc, FloatTensor nchw, double tolerance) {
    int[] shape = nhwc.shape();
    for (int n = 0; n < shape[0]; n++) {
      for (int h = 0; h < shape[1]; h++) {
        for (int w = 0; w < shape[2]; w++) {
          for (int c = 0; c < shape[3]; c++) {
            Support.checkClose("a value", nchw.get(n, c, h, w), nhwc.get(n, h, w, c), tolerance);
          }
        }
      }
    }
  }
}
