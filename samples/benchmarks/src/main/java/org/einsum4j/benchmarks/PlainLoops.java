package org.einsum4j.benchmarks;

/**
 * The workloads as a careful programmer writes them without a library: one thread, flat arrays, a
 * sensible loop innermost, and no blocking. Each method takes the extents that its caller lists.
 */
final class PlainLoops {
  private PlainLoops() {}

  static float[] run(Workload workload, Operands in) {
    float[][] x = in.arrays;
    return switch (workload) {
      case SQUARE, SKINNY -> product(x[0], x[1], in.extents("ijk"));
      case GRAM -> gram(x[0], x[1], in.extents("kij"));
      case TINY_BATCH -> batch(x[0], x[1], in.extents("bijk"));
      case ATTENTION -> attention(x[0], x[1], in.extents("bhqkd"));
      case MATRIX_VECTOR -> dots(x[0], x[1], x[0].length / x[1].length, 0);
      case ROW_DOTS -> dots(x[0], x[1], in.extents("n")[0], in.extents("c")[0]);
      case COLUMN_SUMS -> columnSums(x[0], in.extents("j")[0]);
      case CHAIN -> product(x[0], product(x[1], x[2], in.extents("jkl")), in.extents("ijl"));
      case MTTKRP -> mttkrp(x[0], x[1], x[2], in.extents("ijkr"));
      case STAR -> star(x[0], x[1], x[2], in.extents("ijkl"));
      case COUPLED_CLUSTER -> coupledCluster(x[0], x[1], in.extents("abcdef"));
      case MODE_PRODUCT -> modeProduct(x[0], x[1], in.extents("adbc"));
      case TRANSPOSE -> transposeEach(x[0], 1, in.extents("j")[0]);
      case CHANNELS_FIRST -> transposeEach(x[0], in.extents("n")[0], in.extents("c")[0]);
      case REVERSAL -> reversal(x[0], in.extents("abcd"));
    };
  }

  private static float[] product(float[] a, float[] b, int[] n) {
    return batch(a, b, new int[] {1, n[0], n[1], n[2]});
  }

  private static float[] batch(float[] a, float[] b, int[] n) {
    float[] c = new float[n[0] * n[1] * n[3]];
    for (int batch = 0; batch < n[0]; batch++) {
      for (int i = batch * n[1]; i < (batch + 1) * n[1]; i++) {
        for (int j = 0; j < n[2]; j++) {
          addScaled(a[i * n[2] + j], b, (batch * n[2] + j) * n[3], c, i * n[3], n[3]);
        }
      }
    }
    return c;
  }

  private static float[] gram(float[] a, float[] b, int[] n) {
    float[] c = new float[n[1] * n[2]];
    for (int k = 0; k < n[0]; k++) {
      for (int i = 0; i < n[1]; i++) {
        addScaled(a[k * n[1] + i], b, k * n[2], c, i * n[2], n[2]);
      }
    }
    return c;
  }

  private static float[] attention(float[] q, float[] k, int[] n) {
    float[] scores = new float[n[0] * n[1] * n[2] * n[3]];
    for (int head = 0; head < n[0] * n[1]; head++) {
      for (int query = head * n[2]; query < (head + 1) * n[2]; query++) {
        for (int key = 0; key < n[3]; key++) {
          scores[query * n[3] + key] = dot(q, query * n[4], k, (head * n[3] + key) * n[4], n[4]);
        }
      }
    }
    return scores;
  }

  private static float[] dots(float[] a, float[] b, int rows, int strideOfB) {
    float[] c = new float[rows];
    int length = a.length / rows;
    for (int row = 0; row < rows; row++) {
      c[row] = dot(a, row * length, b, row * strideOfB, length);
    }
    return c;
  }

  private static float[] columnSums(float[] a, int columns) {
    float[] sums = new float[columns];
    for (int row = 0; row < a.length; row += columns) {
      addScaled(1, a, row, sums, 0, columns);
    }
    return sums;
  }

  private static float[] mttkrp(float[] x, float[] b, float[] c, int[] n) {
    int rank = n[3];
    float[] partial = product(x, c, new int[] {n[0] * n[1], n[2], rank});
    float[] result = new float[n[0] * rank];
    for (int i = 0; i < n[0]; i++) {
      for (int j = 0; j < n[1]; j++) {
        for (int r = 0; r < rank; r++) {
          result[i * rank + r] += partial[(i * n[1] + j) * rank + r] * b[j * rank + r];
        }
      }
    }
    return result;
  }

  private static float[] star(float[] a, float[] b, float[] c, int[] n) {
    float[] result = new float[n[1] * n[2] * n[3]];
    for (int i = 0; i < n[0]; i++) {
      for (int j = 0; j < n[1]; j++) {
        for (int k = 0; k < n[2]; k++) {
          float scale = a[i * n[1] + j] * b[i * n[2] + k];
          addScaled(scale, c, i * n[3], result, (j * n[2] + k) * n[3], n[3]);
        }
      }
    }
    return result;
  }

  private static float[] coupledCluster(float[] x, float[] y, int[] n) {
    float[] result = new float[n[0] * n[1] * n[2] * n[3]];
    int at = 0;
    for (int a = 0; a < n[0]; a++) {
      for (int b = 0; b < n[1]; b++) {
        for (int c = 0; c < n[2]; c++) {
          for (int d = 0; d < n[3]; d++) {
            float sum = 0;
            for (int e = 0; e < n[4]; e++) {
              int row = ((a * n[4] + e) * n[1] + b) * n[5];
              for (int f = 0; f < n[5]; f++) {
                sum += x[row + f] * y[((d * n[5] + f) * n[2] + c) * n[4] + e];
              }
            }
            result[at++] = sum;
          }
        }
      }
    }
    return result;
  }

  private static float[] modeProduct(float[] x, float[] matrix, int[] n) {
    float[] result = new float[n[0] * n[1] * n[3]];
    for (int a = 0; a < n[0]; a++) {
      for (int d = 0; d < n[1]; d++) {
        for (int b = 0; b < n[2]; b++) {
          addScaled(
              matrix[d * n[2] + b], x, (a * n[2] + b) * n[3], result, (a * n[1] + d) * n[3], n[3]);
        }
      }
    }
    return result;
  }

  private static float[] transposeEach(float[] a, int matrices, int columns) {
    float[] result = new float[a.length];
    int rows = a.length / matrices / columns;
    int at = 0;
    for (int start = 0; start < a.length; start += rows * columns) {
      for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++) {
          result[at++] = a[start + row * columns + column];
        }
      }
    }
    return result;
  }

  private static float[] reversal(float[] x, int[] n) {
    float[] result = new float[x.length];
    int at = 0;
    for (int d = 0; d < n[3]; d++) {
      for (int c = 0; c < n[2]; c++) {
        for (int b = 0; b < n[1]; b++) {
          for (int a = 0; a < n[0]; a++) {
            result[at++] = x[((a * n[1] + b) * n[2] + c) * n[3] + d];
          }
        }
      }
    }
    return result;
  }

  private static void addScaled(float scale, float[] x, int from, float[] y, int to, int length) {
    for (int n = 0; n < length; n++) {
      y[to + n] += scale * x[from + n];
    }
  }

  private static float dot(float[] x, int xFrom, float[] y, int yFrom, int length) {
    float sum = 0;
    for (int n = 0; n < length; n++) {
      sum += x[xFrom + n] * y[yFrom + n];
    }
    return sum;
  }
}
