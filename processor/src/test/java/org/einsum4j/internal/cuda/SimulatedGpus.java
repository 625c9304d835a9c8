package org.einsum4j.internal.cuda;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.einsum4j.executor.Fault;
import org.einsum4j.executor.GlobalMemory;
import org.einsum4j.executor.Kernel;
import org.einsum4j.executor.ParsedModule;
import org.jspecify.annotations.Nullable;

/**
 * Puts the PTX executor behind {@code Device.cuda(n)} and {@link Gpu}, until it is closed. Devices
 * and tensors made meanwhile must not be used afterwards.
 */
public final class SimulatedGpus implements Driver, AutoCloseable {
  /**
   * It reports no memory, so scratch is never pooled, and each use of it is checked against its
   * exact bounds and for reads of what it has not written. Nor does {@code auto()} pick it.
   */
  private static final Hardware STRICT = new Hardware("executor", 4, 0, 2, 9);

  /** Most tests use the same few modules, and decoding one costs more than a small launch. */
  private static final Map<String, ParsedModule> PARSED = new WeakHashMap<>();

  private final Hardware hardware;
  private final long capacity;
  private final List<GlobalMemory> memories;
  private final @Nullable Machine replaced;
  private final List<String> modules = new ArrayList<>();
  private final List<String> launches = new ArrayList<>();
  private long copiedBytes;
  private Runnable beforeLaunch = () -> {};
  private boolean busy;

  private SimulatedGpus(int count, Hardware hardware, long capacity) {
    this.hardware = hardware;
    this.capacity = capacity;
    this.memories = Stream.generate(GlobalMemory::new).limit(count).toList();
    this.replaced = Machine.replace(new Machine(this));
  }

  /** That many GPUs, on which kernels are checked most strictly. */
  public static SimulatedGpus install(int count) {
    return new SimulatedGpus(count, STRICT, Long.MAX_VALUE);
  }

  /** That many GPUs, which run out of memory as {@code hardware} says. */
  public static SimulatedGpus install(int count, Hardware hardware) {
    return new SimulatedGpus(count, hardware, hardware.memory());
  }

  @Override
  public void close() {
    Machine.replace(replaced);
  }

  /** What is allocated on all the GPUs together. */
  public synchronized long usedBytes() {
    return memories.stream().mapToLong(GlobalMemory::usedBytes).sum();
  }

  /** How much has gone to and from the heap. */
  public synchronized long copiedBytes() {
    return copiedBytes;
  }

  /** The text of each module that was loaded. */
  public synchronized List<String> modules() {
    return List.copyOf(modules);
  }

  /** The kernel of each launch, in order. */
  public synchronized List<String> launches() {
    return List.copyOf(launches);
  }

  /** Whether a real GPU might still be working. */
  public synchronized boolean isBusy() {
    return busy;
  }

  /** Sets what happens before each launch from now on. It may throw, as a failing driver would. */
  public synchronized void beforeLaunch(Runnable action) {
    beforeLaunch = action;
  }

  @Override
  public int deviceCount() {
    return memories.size();
  }

  @Override
  public Hardware open(int device) {
    return hardware;
  }

  @Override
  public synchronized @Nullable Long allocate(int device, long bytes) {
    GlobalMemory memory = memories.get(device);
    return bytes > capacity - memory.usedBytes() ? null : memory.allocate(bytes);
  }

  @Override
  public synchronized void free(int device, long address) {
    memories.get(device).free(address);
  }

  @Override
  public synchronized void fillWithZeros(int device, long address, long bytes) {
    memories.get(device).write(address, buffer(bytes));
  }

  @Override
  public synchronized void upload(
      int device, long address, Object array, long byteOffset, long bytes) {
    ByteBuffer buffer = buffer(bytes);
    exchange(buffer, array, byteOffset, true);
    memories.get(device).write(address, buffer);
  }

  @Override
  public synchronized void download(
      int device, long address, Object array, long byteOffset, long bytes) {
    ByteBuffer buffer = buffer(bytes);
    memories.get(device).read(address, buffer);
    exchange(buffer.flip(), array, byteOffset, false);
  }

  @Override
  public synchronized void copy(int fromDevice, long from, int toDevice, long to, long bytes) {
    if (Math.abs(from - to) < bytes) {
      throw new Fault("a copy between ranges that overlap");
    }
    ByteBuffer buffer = buffer(bytes);
    memories.get(fromDevice).read(from, buffer);
    memories.get(toDevice).write(to, buffer.flip());
  }

  @Override
  public synchronized Object loadModule(int device, String ptx) {
    modules.add(ptx);
    synchronized (PARSED) {
      return PARSED.computeIfAbsent(ptx, ParsedModule::new);
    }
  }

  @Override
  public Object function(int device, Object module, String name) {
    return new Function(device, name, ((ParsedModule) module).kernel(name));
  }

  @Override
  public synchronized void launch(
      int device, Object handle, int blocks, int threads, long[] parameters) {
    Function function = (Function) handle;
    if (function.device() != device) {
      throw new Fault(function.name() + " was loaded on another device");
    }
    beforeLaunch.run();
    busy = true;
    launches.add(function.name());
    function.kernel().launch(memories.get(device), blocks, threads, parameters);
  }

  /** All work is really done as it arrives. */
  @Override
  public synchronized void synchronize(int device) {
    busy = false;
  }

  private record Function(int device, String name, Kernel kernel) {}

  private static ByteBuffer buffer(long bytes) {
    return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Fills a buffer from an array, or the reverse, without moving its position. */
  private void exchange(ByteBuffer buffer, Object array, long byteOffset, boolean fill) {
    int bytes = buffer.remaining();
    int offset = Math.toIntExact(byteOffset);
    copiedBytes += bytes;
    Object unused;
    if (array instanceof float[] a) {
      var view = buffer.asFloatBuffer();
      unused = fill ? view.put(a, offset / 4, bytes / 4) : view.get(a, offset / 4, bytes / 4);
    } else if (array instanceof double[] a) {
      var view = buffer.asDoubleBuffer();
      unused = fill ? view.put(a, offset / 8, bytes / 8) : view.get(a, offset / 8, bytes / 8);
    } else if (array instanceof int[] a) {
      var view = buffer.asIntBuffer();
      unused = fill ? view.put(a, offset / 4, bytes / 4) : view.get(a, offset / 4, bytes / 4);
    } else if (array instanceof long[] a) {
      var view = buffer.asLongBuffer();
      unused = fill ? view.put(a, offset / 8, bytes / 8) : view.get(a, offset / 8, bytes / 8);
    } else if (array instanceof short[] a) {
      var view = buffer.asShortBuffer();
      unused = fill ? view.put(a, offset / 2, bytes / 2) : view.get(a, offset / 2, bytes / 2);
    } else {
      byte[] a = (byte[]) array;
      unused = fill ? buffer.put(0, a, offset, bytes) : buffer.get(0, a, offset, bytes);
    }
  }
}
