package org.einsum4j.internal.views;

import org.einsum4j.DeviceException;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/** All that tensors ask of a GPU. It is apart so that a CPU-only program loads no GPU class. */
public final class GpuStorage {
  private GpuStorage() {}

  private static DeviceException missing() {
    return new DeviceException("GPU storage is not connected yet");
  }

  public static int gpuCount() {
    return 0;
  }

  public static void checkPresent(int ordinal) {
    throw missing();
  }

  public static boolean isFreed(View view) {
    throw missing();
  }

  public static void free(View view) {
    throw missing();
  }

  public static Object read(View view, int position) {
    throw missing();
  }

  public static void write(View view, int position, Object element) {
    throw missing();
  }

  static int ordinal(View view) {
    throw missing();
  }

  static View zeros(ElementType type, int[] shape, int ordinal) {
    throw missing();
  }

  static View denseCopy(View from, ElementType type, int ordinal) {
    throw missing();
  }

  static void copy(View from, View to) {
    throw missing();
  }
}
