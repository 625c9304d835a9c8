package org.einsum4j.internal.access;

import java.util.Objects;
import org.einsum4j.internal.memory.View;
import org.jspecify.annotations.Nullable;

/**
 * What the public package implements for generated code, and installs as {@code Device} loads.
 *
 * @param <T> {@code Tensor}, whose package imports this one
 * @param <D> {@code Device}
 */
public abstract class Bridge<T, D> {
  private static @Nullable Bridge<?, ?> installed;

  public static void install(Bridge<?, ?> bridge) {
    installed = bridge;
  }

  public static Bridge<?, ?> installed() {
    return Objects.requireNonNull(installed);
  }

  public abstract View view(T tensor);

  public abstract long shapeCode(T tensor);

  public abstract boolean mayOverlapItself(T tensor);

  public abstract T tensor(View view);

  public abstract Target target(D device);
}
