package org.einsum4j.internal.cuda;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.einsum4j.DeviceException;
import org.jspecify.annotations.Nullable;

/**
 * One GPU, shared by all threads. It does its work in the order of the calls, so memory may be
 * closed or reused as soon as the last launch that touches it has been queued.
 */
public final class Gpu {
  final Driver driver;
  private final int ordinal;
  private final Hardware hardware;
  private final Allocator allocator;
  private final Map<String, LoadedModule> modules = new ConcurrentHashMap<>();

  Gpu(Driver driver, int ordinal) {
    this.driver = driver;
    this.ordinal = ordinal;
    this.hardware = driver.open(ordinal);
    this.allocator = new Allocator(this);
  }

  /** How many GPUs there are: 0, silently, without JCuda or a driver. */
  public static int count() {
    return Machine.current().count();
  }

  /**
   * The one instance for an ordinal.
   *
   * @throws DeviceException naming what is missing
   */
  public static Gpu of(int ordinal) {
    return Machine.current().gpu(ordinal);
  }

  public int ordinal() {
    return ordinal;
  }

  public Hardware hardware() {
    return hardware;
  }

  /** Uninitialised memory, aligned to 256 bytes, that goes back to the driver when it is closed. */
  public DeviceMemory allocate(long bytes) {
    return allocator.allocate(bytes, false);
  }

  /** As {@link #allocate}, but closing it keeps it for the next request. */
  public DeviceMemory scratch(long bytes) {
    return allocator.allocate(bytes, true);
  }

  /**
   * Queues a kernel on a one-dimensional grid, and compiles its module on first use. The caller
   * {@linkplain DeviceMemory#hold holds} or owns all memory whose address it passes.
   *
   * @param ptx the module's text
   * @param kernel an entry whose one parameter is a struct, aligned to 8 bytes
   * @param parameters that struct, with exactly its size
   */
  public void launch(String ptx, String kernel, int blocks, int threads, long[] parameters) {
    Object function = modules.computeIfAbsent(ptx, LoadedModule::new).function(kernel);
    driver.launch(ordinal, function, blocks, threads, parameters);
  }

  /** Waits for the queued work, and throws if any of it failed. */
  public void synchronize() {
    driver.synchronize(ordinal);
  }

  @Override
  public String toString() {
    return "cuda:" + ordinal;
  }

  /** Compiles outside the map's lock, so that a slow module does not hold up the others. */
  private final class LoadedModule {
    private final String ptx;
    private final Map<String, Object> functions = new HashMap<>();
    private @Nullable Object handle;

    LoadedModule(String ptx) {
      this.ptx = ptx;
    }

    synchronized Object function(String name) {
      if (handle == null) {
        handle = allocator.makingRoom("a module", () -> driver.loadModule(ordinal, ptx));
      }
      Object module = handle;
      return functions.computeIfAbsent(
          name,
          unused -> allocator.makingRoom("a kernel", () -> driver.function(ordinal, module, name)));
    }
  }
}
