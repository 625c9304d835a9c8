package org.einsum4j.internal.call;

import org.einsum4j.Device;
import org.einsum4j.Tensor;
import org.einsum4j.internal.access.Bridge;
import org.einsum4j.internal.access.Target;
import org.einsum4j.internal.memory.View;

/**
 * The insides of tensors and devices. The bridge is a constant, so the JIT turns each getter into a
 * field read, and none allocates.
 */
public final class Access {
  private static final Bridge<Tensor, Device> BRIDGE = bridge();

  /** In a container, asking takes longer than a small call. */
  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  private Access() {}

  @SuppressWarnings("unchecked") // There is one implementation.
  private static Bridge<Tensor, Device> bridge() {
    Device unused = Device.cpu(); // Initialises Device, which installs the bridge.
    return (Bridge<Tensor, Device>) Bridge.installed();
  }

  /** The tensor's own view, even where its GPU memory was closed. Never change its arrays. */
  public static View view(Tensor tensor) {
    return BRIDGE.view(tensor);
  }

  /** The {@code ShapeCode} of a tensor that is row-major and on the heap. */
  public static long shapeCode(Tensor tensor) {
    return BRIDGE.shapeCode(tensor);
  }

  /** Whether two indices may name one element, as in a broadcast view. Such cannot be written. */
  public static boolean mayOverlapItself(Tensor tensor) {
    return BRIDGE.mayOverlapItself(tensor);
  }

  /**
   * The tensor of the view's element type over a new result: a primitive array, or GPU memory that
   * closing the tensor frees.
   */
  public static Tensor tensor(View view) {
    return BRIDGE.tensor(view);
  }

  public static Target.Kind kind(Device device) {
    return BRIDGE.target(device).kind();
  }

  /** How many threads a call may use on the CPU; at least 1 for every kind. */
  public static int threads(Device device) {
    int cap = BRIDGE.target(device).threadCap();
    return cap == Target.ALL_THREADS ? PROCESSORS : cap;
  }

  /** Which GPU a device of the kind {@code CUDA} is. */
  public static int ordinal(Device device) {
    return BRIDGE.target(device).ordinal();
  }
}
