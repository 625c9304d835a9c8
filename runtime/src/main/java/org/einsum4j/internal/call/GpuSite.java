package org.einsum4j.internal.call;

import static java.util.Objects.requireNonNull;

import org.einsum4j.Semiring;
import org.einsum4j.internal.cuda.DeviceMemory;
import org.einsum4j.internal.cuda.Gpu;
import org.einsum4j.internal.cuda.launch.Launcher;
import org.einsum4j.internal.cuda.transfer.Workspace;
import org.einsum4j.internal.loops.Space;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;
import org.einsum4j.internal.views.Copies;
import org.einsum4j.internal.views.GpuStorage;

/** One GPU and its memory. A call that stays on the heap never loads this class. */
final class GpuSite implements Site {
  private final Gpu gpu;
  private final Workspace workspace;

  private GpuSite(Gpu gpu) {
    this.gpu = gpu;
    this.workspace = new Workspace(gpu);
  }

  static Site of(int ordinal) {
    return new GpuSite(Gpu.of(ordinal));
  }

  /** Throws if the view's memory was closed. */
  static void checkOpen(View view) {
    memory(view).hold();
    memory(view).release();
  }

  private static DeviceMemory memory(View view) {
    return (DeviceMemory) view.storage();
  }

  @Override
  public void hold(View view) {
    workspace.hold(view);
  }

  @Override
  public boolean owns(View view) {
    return Copies.location(view) == gpu.ordinal();
  }

  @Override
  public View bring(View view) {
    return workspace.bring(view);
  }

  @Override
  public View scratch(ElementType type, int[] shape) {
    return workspace.scratch(type, shape);
  }

  @Override
  public void release(View scratch) {
    GpuStorage.free(scratch);
  }

  @Override
  public void run(Step step, Space space) {
    Launcher.run(gpu, space, requireNonNull(step.kernels()));
  }

  @Override
  public void run(Space space) {
    Launcher.run(gpu, space);
  }

  @Override
  public void fill(View view, Semiring semiring) {
    Launcher.fill(gpu, view, semiring);
  }

  @Override
  public void deliver(View from, View to) {
    workspace.copy(from, to);
  }

  @Override
  public void finish() {
    gpu.synchronize();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
