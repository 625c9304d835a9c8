package org.einsum4j.cuda.kernels;

import java.util.List;
import org.einsum4j.cuda.algebra.Semiring;

/**
 * The shape of a contraction's work. All are powers of two.
 *
 * @param rows with {@code columns}, the outputs of a block
 * @param depth how many terms a block holds in shared memory at a time
 * @param threadRows with {@code threadColumns}, the outputs that a thread holds in registers
 */
record Tile(int rows, int columns, int depth, int threadRows, int threadColumns) {

  /** A large tile of at most 64 registers a thread, and others for skinny and small shapes. */
  static List<Tile> choicesFor(Operation operation) {
    Tile small = new Tile(16, 16, 8, 2, 2);
    if (operation.semiring() == Semiring.LOG_SUM_EXP) {
      // Exponentials set the pace, and each is many instructions.
      return List.of(small);
    }
    Tile tall = new Tile(64, 16, 8, 4, 2);
    Tile wide = new Tile(16, 64, 8, 2, 4);
    return switch (operation.result().bytes()) {
      case 4 ->
          List.of(
              new Tile(128, 128, 8, 8, 8),
              new Tile(64, 64, 16, 4, 4),
              new Tile(128, 16, 8, 4, 4),
              new Tile(16, 128, 8, 4, 4),
              small);
      case 8 -> List.of(new Tile(128, 64, 8, 8, 4), tall, wide, small);
      default -> List.of(new Tile(64, 64, 8, 4, 4), tall, wide, small);
    };
  }

  int threads() {
    return rows / threadRows * (columns / threadColumns);
  }
}
