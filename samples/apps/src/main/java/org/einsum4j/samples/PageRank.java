package org.einsum4j.samples;

import java.util.List;
import java.util.Random;
import org.einsum4j.Addend;
import org.einsum4j.Device;
import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;
import org.einsum4j.Out;
import org.einsum4j.Scale;

/** PageRank by power iteration. Where there is a GPU, the tensors stay on it between calls. */
public final class PageRank {
  private static final int PAGES = 1000;
  private static final int LINKS_FROM_EACH = 8;
  private static final int ROUNDS = 40;
  private static final float DAMPING = 0.85f;
  private static final float JUMP = (1 - DAMPING) / PAGES;

  interface Kernels {
    @Einsum("i,ij->j")
    void surf(
        FloatTensor ranks,
        FloatTensor links,
        @Scale float damping,
        @Addend float jump,
        @Out FloatTensor next);
  }

  private PageRank() {}

  public static void main(String[] args) {
    FloatTensor web = web(new Random(9));
    List<Device> devices = Device.available();
    Device device = devices.get(devices.size() - 1);

    // The default device, auto(), computes where the operands are.
    Kernels kernels = new PageRank_KernelsImpl();
    float[] result;
    try (FloatTensor links = web.to(device);
        FloatTensor ranks = FloatTensor.scalar(1f / PAGES).broadcastTo(PAGES).copy().to(device);
        FloatTensor next = FloatTensor.zeros(device, PAGES)) {
      for (int round = 0; round < ROUNDS; round++) {
        kernels.surf(ranks, links, DAMPING, JUMP, next);
        kernels.surf(next, links, DAMPING, JUMP, ranks);
      }
      result = ranks.toArray();
    }

    int best = 0;
    for (int to = 0; to < PAGES; to++) {
      double inflow = JUMP;
      for (int from = 0; from < PAGES; from++) {
        inflow += (double) DAMPING * result[from] * web.get(from, to);
      }
      Support.checkClose("a settled rank", result[to], inflow, 1e-4 * inflow);
      best = result[to] > result[best] ? to : best;
    }
    Support.report(
        PageRank.class,
        "on %s, page %d leads with %.1f%% of visits",
        device,
        best,
        100 * result[best]);
  }

  /** The chance of each move. Older pages, which have lower numbers, draw more links. */
  private static FloatTensor web(Random random) {
    FloatTensor web = FloatTensor.zeros(PAGES, PAGES);
    for (int from = 0; from < PAGES; from++) {
      for (int link = 0; link < LINKS_FROM_EACH; link++) {
        int to = random.nextInt(1 + random.nextInt(PAGES));
        web.set(from, to, web.get(from, to) + 1f / LINKS_FROM_EACH);
      }
    }
    return web;
  }
}
