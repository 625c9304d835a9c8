package org.einsum4j.benchmarks;

/** The small kernels in Java with no loop and no check. The JIT inlines each row. */
final class Unrolled {
  private Unrolled() {}

  static void product3(double[][] a, double[][] b, double[][] c) {
    double[] b0 = b[0];
    double[] b1 = b[1];
    double[] b2 = b[2];
    row3(a[0], b0, b1, b2, c[0]);
    row3(a[1], b0, b1, b2, c[1]);
    row3(a[2], b0, b1, b2, c[2]);
  }

  private static void row3(double[] a, double[] b0, double[] b1, double[] b2, double[] c) {
    double a0 = a[0];
    double a1 = a[1];
    double a2 = a[2];
    c[0] = a0 * b0[0] + a1 * b1[0] + a2 * b2[0];
    c[1] = a0 * b0[1] + a1 * b1[1] + a2 * b2[1];
    c[2] = a0 * b0[2] + a1 * b1[2] + a2 * b2[2];
  }

  static void product4(double[][] a, double[][] b, double[][] c) {
    double[] b0 = b[0];
    double[] b1 = b[1];
    double[] b2 = b[2];
    double[] b3 = b[3];
    row4(a[0], b0, b1, b2, b3, c[0]);
    row4(a[1], b0, b1, b2, b3, c[1]);
    row4(a[2], b0, b1, b2, b3, c[2]);
    row4(a[3], b0, b1, b2, b3, c[3]);
  }

  private static void row4(
      double[] a, double[] b0, double[] b1, double[] b2, double[] b3, double[] c) {
    double a0 = a[0];
    double a1 = a[1];
    double a2 = a[2];
    double a3 = a[3];
    c[0] = a0 * b0[0] + a1 * b1[0] + a2 * b2[0] + a3 * b3[0];
    c[1] = a0 * b0[1] + a1 * b1[1] + a2 * b2[1] + a3 * b3[1];
    c[2] = a0 * b0[2] + a1 * b1[2] + a2 * b2[2] + a3 * b3[2];
    c[3] = a0 * b0[3] + a1 * b1[3] + a2 * b2[3] + a3 * b3[3];
  }

  static void stiffness(double[][] g, double[][] d, double[][] k) {
    stiffnessRow(g[0], g, d, k[0]);
    stiffnessRow(g[1], g, d, k[1]);
    stiffnessRow(g[2], g, d, k[2]);
    stiffnessRow(g[3], g, d, k[3]);
  }

  private static void stiffnessRow(double[] own, double[][] g, double[][] d, double[] k) {
    double x = own[0] * d[0][0] + own[1] * d[1][0] + own[2] * d[2][0];
    double y = own[0] * d[0][1] + own[1] * d[1][1] + own[2] * d[2][1];
    double z = own[0] * d[0][2] + own[1] * d[1][2] + own[2] * d[2][2];
    k[0] = x * g[0][0] + y * g[0][1] + z * g[0][2];
    k[1] = x * g[1][0] + y * g[1][1] + z * g[1][2];
    k[2] = x * g[2][0] + y * g[2][1] + z * g[2][2];
    k[3] = x * g[3][0] + y * g[3][1] + z * g[3][2];
  }
}
