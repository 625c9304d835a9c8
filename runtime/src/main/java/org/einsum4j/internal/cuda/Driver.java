package org.einsum4j.internal.cuda;

import org.einsum4j.DeviceException;
import org.jspecify.annotations.Nullable;

/**
 * What the runtime needs of CUDA's driver API. Any thread may call any method, and a failure is a
 * {@link DeviceException}. A device does its work in the order of the calls, so only {@link
 * #download} and {@link #synchronize} have to wait for it.
 *
 * <p>The methods that take up a device's memory give null where it has no room, so that the caller
 * can make some and try again.
 */
interface Driver {

  int deviceCount();

  /** Readies a device. This comes before any other call that names it. */
  Hardware open(int device);

  /** The address of that many bytes, at least one. */
  @Nullable Long allocate(int device, long bytes);

  /** Frees an allocation, once the work queued so far is done. */
  void free(int device, long address);

  void fillWithZeros(int device, long address, long bytes);

  /** Copies from a primitive array, which the caller may change as soon as this returns. */
  void upload(int device, long address, Object array, long byteOffset, long bytes);

  /** Copies into a primitive array. */
  void download(int device, long address, Object array, long byteOffset, long bytes);

  /** Copies between ranges that do not overlap, on one device or two. */
  void copy(int fromDevice, long from, int toDevice, long to, long bytes);

  /** Compiles PTX for a device, and gives a handle for {@link #function}. */
  @Nullable Object loadModule(int device, String ptx);

  /** A handle for {@link #launch}. A recent driver puts the code on the device only now. */
  @Nullable Object function(int device, Object module, String name);

  /** Queues a kernel on a one-dimensional grid. Its one parameter is a struct of these words. */
  void launch(int device, Object function, int blocks, int threads, long[] parameters);

  /** Waits for the queued work, and throws if any of it failed. */
  void synchronize(int device);
}
