package org.einsum4j.gpucheck;

import java.util.stream.IntStream;
import org.einsum4j.Tensor;

/** How an argument lies in the dense tensor that stores it. */
enum Layout {
  DENSE,
  TRANSPOSED,
  /** With a gap before each row, so that most rows are not aligned. */
  SHIFTED,
  FLIPPED;

  int[] storedShape(int[] shape) {
    int last = shape.length - 1;
    return IntStream.rangeClosed(0, last)
        .map(
            axis ->
                this == TRANSPOSED
                    ? shape[last - axis]
                    : shape[axis] + (this == SHIFTED && axis == last ? 1 : 0))
        .toArray();
  }

  Tensor view(Tensor stored) {
    int last = stored.rank() - 1;
    return switch (this) {
      case DENSE -> stored;
      case TRANSPOSED ->
          stored.permute(IntStream.rangeClosed(0, last).map(n -> last - n).toArray());
      case SHIFTED -> stored.slice(last, 1, stored.shape()[last]);
      case FLIPPED -> stored.flip(0);
    };
  }
}
