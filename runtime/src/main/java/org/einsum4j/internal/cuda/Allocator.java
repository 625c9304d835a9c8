package org.einsum4j.internal.cuda;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.einsum4j.DeviceException;
import org.jspecify.annotations.Nullable;

/** Hands out one GPU's memory, pools its scratch, and takes back what has become unreachable. */
final class Allocator {
  /** Idle scratch takes at most this fraction of the GPU, which other programs may share. */
  private static final int POOL_DIVISOR = 8;

  private static final int MOST_IDLE_BLOCKS = 64;

  /** One allocation of the driver's. */
  record Block(long address, long bytes) {}

  /** A call to the driver, which gives null where the GPU has no room. */
  interface Request<T> {
    @Nullable T make();
  }

  /** A block that is in use. It outlives its {@link DeviceMemory}, so that it can be freed. */
  static final class Lease extends PhantomReference<DeviceMemory> {
    private final Block block;
    private final boolean pooled;

    private Lease(
        DeviceMemory memory, ReferenceQueue<DeviceMemory> queue, Block block, boolean pooled) {
      super(memory, queue);
      this.block = block;
      this.pooled = pooled;
    }
  }

  private final Gpu gpu;
  private final Set<Lease> leases = new HashSet<>();
  private final ReferenceQueue<DeviceMemory> unreachable = new ReferenceQueue<>();

  /** Scratch that nobody uses, the oldest first. */
  private final List<Block> idle = new ArrayList<>();

  private long idleBytes;

  Allocator(Gpu gpu) {
    this.gpu = gpu;
  }

  synchronized DeviceMemory allocate(long bytes, boolean pooled) {
    for (Object lease = unreachable.poll(); lease != null; lease = unreachable.poll()) {
      end((Lease) lease);
    }
    Block block = pooled ? takeIdle(bytes) : null;
    if (block == null) {
      block = fresh(Math.max(bytes, 1)); // The driver refuses a size of 0.
    }
    return new DeviceMemory(gpu, this, block, bytes, pooled);
  }

  /** Takes a block back, unless that has happened already. */
  synchronized void end(Lease lease) {
    if (!leases.remove(lease)) {
      return;
    }
    long poolBytes = gpu.hardware().memory() / POOL_DIVISOR;
    if (lease.pooled && lease.block.bytes() <= poolBytes) {
      idle.add(lease.block);
      idleBytes += lease.block.bytes();
      shrinkPool(poolBytes);
    } else {
      gpu.driver.free(gpu.ordinal(), lease.block.address());
    }
  }

  synchronized Lease lease(DeviceMemory memory, Block block, boolean pooled) {
    Lease lease = new Lease(memory, unreachable, block, pooled);
    leases.add(lease);
    return lease;
  }

  /** The smallest idle block that fits, if no more than half of it would be wasted. */
  private @Nullable Block takeIdle(long bytes) {
    int best = -1;
    long limit = 2 * Math.max(bytes, 1);
    for (int n = 0; n < idle.size(); n++) {
      long size = idle.get(n).bytes();
      if (size >= bytes && size <= limit) {
        best = n;
        limit = size;
      }
    }
    return best < 0 ? null : removeIdle(best);
  }

  private Block removeIdle(int index) {
    Block block = idle.remove(index);
    idleBytes -= block.bytes();
    return block;
  }

  private void shrinkPool(long bytes) {
    while (idleBytes > bytes || idle.size() > MOST_IDLE_BLOCKS) {
      gpu.driver.free(gpu.ordinal(), removeIdle(0).address());
    }
  }

  private Block fresh(long bytes) {
    long address = makingRoom(bytes + " bytes", () -> gpu.driver.allocate(gpu.ordinal(), bytes));
    return new Block(address, bytes);
  }

  /** Makes a request of the driver. If it finds no room, frees what it can and tries once more. */
  <T> T makingRoom(String what, Request<T> request) {
    T granted = request.make();
    if (granted == null) {
      reclaim();
      granted = request.make();
    }
    if (granted == null) {
      throw new DeviceException(
          (gpu + " (" + gpu.hardware().name() + ") is out of memory: it has no room for " + what)
              + (", and this program's open tensors and calls hold " + leasedBytes() + " bytes")
              + ". Close the tensors that are no longer needed.");
    }
    return granted;
  }

  private synchronized long leasedBytes() {
    return leases.stream().mapToLong(lease -> lease.block.bytes()).sum();
  }

  /** The collector feels no pressure from GPU memory, so it has to be asked. */
  private synchronized void reclaim() {
    System.gc();
    // The queue is filled by another thread, some time later.
    for (Lease lease : List.copyOf(leases)) {
      if (lease.refersTo(null)) {
        end(lease);
      }
    }
    shrinkPool(0);
  }
}
