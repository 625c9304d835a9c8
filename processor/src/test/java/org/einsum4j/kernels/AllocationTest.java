package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.einsum4j.Device;
import org.einsum4j.harness.Compiled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** With every extent fixed and at most 4,096 terms, a call allocates nothing, even interpreted. */
class AllocationTest {
  /** {@code %1$s} is the method's name in the declaration. */
  @SuppressWarnings("ArrayRecordComponent") // Cases are found by identity.
  private record Case(String declaration, String... arguments) {
    @Override
    public String toString() {
      return declaration.lines().findFirst().orElseThrow();
    }
  }

  private static final String PRODUCT =
      "@Einsum(value = \"ij,jk->ik\", sizes = \"i=%d, j=%d, k=%d\") ";
  private static final String ARRAYS = "void %1$s(double[][] a, double[][] b, @Out double[][] y);";
  private static final String TENSORS =
      "void %1$s(FloatTensor a, FloatTensor b, @Out FloatTensor y);";

  private static final List<Case> CASES =
      List.of(
          new Case(
              PRODUCT.formatted(3, 3, 3) + ARRAYS,
              "new double[3][3]",
              "new double[3][3]",
              "new double[3][3]"),
          new Case(
              PRODUCT.formatted(16, 16, 16) + ARRAYS,
              "new double[16][16]",
              "new double[16][16]",
              "new double[16][16]"),
          new Case(
              PRODUCT.formatted(4096, 1, 1) + ARRAYS,
              "new double[4096][1]",
              "new double[1][1]",
              "new double[4096][1]"),
          new Case(
              PRODUCT.formatted(4, 4, 4) + TENSORS, "zeros(4, 4)", "zeros(4, 4)", "zeros(4, 4)"),
          new Case(
              PRODUCT.formatted(8, 32, 16) + TENSORS,
              "zeros(32, 8).swapAxes(0, 1)",
              "zeros(16).broadcastTo(32, 16)",
              "zeros(8, 16).flip(1)"),
          new Case(
              "@Einsum(value = \"i,i->\", sizes = \"i=4096\") float %1$s(float[] a, @Unsigned byte[] b);",
              "new float[4096]", "new byte[4096]"),
          new Case(
              """
              @Einsum(value = "...ij,j->...i", sizes = "i=3, j=3")
              FloatTensor %1$s(FloatTensor a, float[] v, @Addend FloatTensor c, @Scale float alpha,
                  @AddendScale float beta, @Out FloatTensor y);""",
              "zeros(3, 3)", "new float[3]", "zeros()", "2f", "3f", "zeros(3)"),
          new Case(
              """
              @Einsum(value = "(ab)c->abcc", sizes = "a=2, b=3, c=5", semiring = Semiring.LOG_SUM_EXP)
              void %1$s(FloatTensor a, @Out @Addend float[][][][] y);""",
              "zeros(6, 5)", "new float[2][3][5][5]"),
          new Case(
              """
              @Einsum(value = "ij,jk,k->i", sizes = "i=4, j=4, k=4")
              void %1$s(@Conjugate ComplexFloatTensor a, FloatTensor b, float[] c, @Scale Complex z,
                  @Out ComplexFloatTensor y);""",
              "ComplexFloatTensor.zeros(4, 4)",
              "zeros(4, 4)",
              "new float[4]",
              "new Complex(1, 2)",
              "ComplexFloatTensor.zeros(4)"),
          new Case(
              """
              @Gradient(of = "layer", wrt = "w")
              void %1$s(FloatTensor x, FloatTensor w, FloatTensor c, FloatTensor dy, @Out FloatTensor g);""",
              "zeros(2, 3)", "zeros(3, 4)", "zeros(4)", "zeros(2, 4)", "zeros(3, 4)"),
          new Case(
              """
              @Gradient(of = "layer", wrt = "c")
              void %1$s(FloatTensor x, FloatTensor w, FloatTensor c, FloatTensor dy, @Out FloatTensor g);""",
              "zeros(2, 3)", "zeros(3, 4)", "zeros(4)", "zeros(2, 4)", "zeros(4)"));

  private static final Compiled COMPILED =
      Compiled.of(
          PRODUCT.formatted(2, 3, 4)
              + """
              FloatTensor layer(FloatTensor x, FloatTensor w, @Addend FloatTensor c);
              static FloatTensor zeros(int... shape) { return FloatTensor.zeros(shape); }
              """
              + IntStream.range(0, CASES.size())
                  .mapToObj(AllocationTest::source)
                  .collect(joining()),
          "-Aeinsum4j.cuda=false");

  /** The kernel, and a method that gives a call of it with its arguments made. */
  private static String source(int number) {
    String[] arguments = CASES.get(number).arguments();
    String locals =
        IntStream.range(0, arguments.length)
            .mapToObj(n -> "var p%d = %s; ".formatted(n, arguments[n]))
            .collect(joining());
    String passed =
        IntStream.range(0, arguments.length).mapToObj(n -> "p" + n).collect(joining(", "));
    return CASES.get(number).declaration().formatted("f" + number)
        + "\ndefault Runnable call%1$d() { %2$sreturn () -> f%1$d(%3$s); }\n"
            .formatted(number, locals, passed);
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void aWarmCallAllocatesNothing(Case tried) {
    Runnable call = (Runnable) COMPILED.on(Device.auto()).call("call" + CASES.indexOf(tried));
    call.run();
    // The JIT's own bookkeeping may fall into one call, but not into all.
    assertThat(IntStream.range(0, 5).mapToLong(n -> Allocations.bytesOf(call)).min().orElseThrow())
        .isEqualTo(0);
  }
}
