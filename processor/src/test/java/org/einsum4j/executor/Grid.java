package org.einsum4j.executor;

import java.util.Arrays;

/** One launch. Each warp of a block runs in turn to the next barrier. */
record Grid(
    Kernel kernel,
    Parameters parameters,
    SharedMemory shared,
    GlobalMemory global,
    int blocks,
    int threads) {

  void run() {
    Warp[] warps = new Warp[(threads + Warp.SIZE - 1) / Warp.SIZE];
    Arrays.setAll(warps, index -> new Warp(this, index * Warp.SIZE));
    for (int block = 0; block < blocks; block++) {
      try {
        runBlock(warps, block);
      } catch (Fault fault) {
        throw fault.at(
            "in block %d of %s<<<%d, %d>>>".formatted(block, kernel.name, blocks, threads));
      }
    }
  }

  private void runBlock(Warp[] warps, int block) {
    shared.startBlock();
    for (Warp warp : warps) {
      warp.start(block);
    }
    int stop;
    do {
      stop = warps[0].run();
      for (int index = 1; index < warps.length; index++) {
        if (warps[index].run() != stop) {
          throw new Fault("divergent barrier: warps 0 and " + index + " do not reach the same one");
        }
      }
      shared.passBarrier();
    } while (stop != Warp.FINISHED);
  }
}
