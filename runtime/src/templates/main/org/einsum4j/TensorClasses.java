package org.einsum4j;

import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.memory.View;

/** Picks the tensor class of an element type. */
final class TensorClasses {
  private TensorClasses() {}

  static Tensor of(View view, boolean allocated) {
    return switch (view.type()) {
      // #each types
      case $TYPE$ -> new $Type$Tensor(view, allocated);
        // #end
    };
  }

  static Class<? extends Tensor> classOf(ElementType type) {
    return switch (type) {
      // #each types
      case $TYPE$ -> $Type$Tensor.class;
        // #end
    };
  }
}
