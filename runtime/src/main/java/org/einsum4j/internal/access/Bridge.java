package org.einsum4j.internal.access;

import org.einsum4j.Device;
import org.einsum4j.Tensor;
import org.einsum4j.internal.memory.View;
import org.jspecify.annotations.Nullable;

/** What the public package implements for {@link Access}, and installs as {@code Device} loads. */
public abstract class Bridge {
  static @Nullable Bridge installed;

  public static void install(Bridge bridge) {
    installed = bridge;
  }

  protected abstract View view(Tensor tensor);

  protected abstract boolean mayOverlapItself(Tensor tensor);

  protected abstract Tensor tensor(View view);

  protected abstract Target target(Device device);
}
