package org.einsum4j;

import org.einsum4j.internal.access.Bridge;
import org.einsum4j.internal.access.Target;
import org.einsum4j.internal.memory.View;

/** This package's end of the bridge to generated code. */
final class Insides extends Bridge {
  @Override
  protected View view(Tensor tensor) {
    return tensor.view;
  }

  @Override
  protected boolean mayOverlapItself(Tensor tensor) {
    return tensor.mayOverlapItself;
  }

  @Override
  protected Tensor tensor(View view) {
    return TensorClasses.of(view, true);
  }

  @Override
  protected Target target(Device device) {
    return device.target;
  }
}
