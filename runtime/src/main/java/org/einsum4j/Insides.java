package org.einsum4j;

import org.einsum4j.internal.access.Bridge;
import org.einsum4j.internal.access.Target;
import org.einsum4j.internal.memory.View;

/** This package's end of the bridge to generated code. */
final class Insides extends Bridge<Tensor, Device> {
  @Override
  public View view(Tensor tensor) {
    return tensor.view;
  }

  @Override
  public long shapeCode(Tensor tensor) {
    return tensor.shapeCode;
  }

  @Override
  public boolean mayOverlapItself(Tensor tensor) {
    return tensor.mayOverlapItself;
  }

  @Override
  public Tensor tensor(View view) {
    return TensorClasses.of(view, true);
  }

  @Override
  public Target target(Device device) {
    return device.target;
  }
}
