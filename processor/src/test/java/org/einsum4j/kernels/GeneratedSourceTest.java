package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;
import static org.einsum4j.kernels.Tensors.counting;
import static org.einsum4j.kernels.Tensors.floats;
import static org.einsum4j.kernels.Tensors.ones;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.einsum4j.Device;
import org.einsum4j.FloatTensor;
import org.einsum4j.harness.Compiled;
import org.einsum4j.internal.call.Release;
import org.junit.jupiter.api.Test;

/** The text that the processor writes, and its limits. */
class GeneratedSourceTest {
  private static final Path GOLDEN =
      Path.of("src/test/resources/org/einsum4j/kernels/KernelsImpl.txt");
  private static final String NO_CUDA = "-Aeinsum4j.cuda=false";
  private static final String PRODUCT =
      "@Einsum(\"ij,jk->ik\") FloatTensor product(FloatTensor a, FloatTensor b);";

  /** Run with {@code -Dgolden=write} to accept a change. */
  @Test
  void matchesTheGoldenFileInAnyLocale() throws IOException {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
    String source;
    try {
      source =
          Compiled.of(
                  """
                  @Einsum(value = "ij,j->i", sizes = "i=2, j=2")
                  void rotate(double[][] r, double[] v, @Out double[] y);

                  @Einsum("ij,jk,k->i")
                  FloatTensor chain(FloatTensor a, FloatTensor b, float[] v, @Scale float scale);
                  """,
                  NO_CUDA)
              .generatedSource()
              .replace('"' + Release.version() + '"', "\"VERSION\"");
    } finally {
      Locale.setDefault(before);
    }
    if ("write".equals(System.getProperty("golden"))) {
      Files.writeString(GOLDEN, source);
    }
    assertThat(source).isEqualTo(Files.readString(GOLDEN).replace("\r\n", "\n"));
  }

  @Test
  void usersNamesStayText() {
    Compiled compiled =
        Compiled.of(
            """
            int I = 7, Direct = 8, Math = 9, FKernel = 10;
            class View {}
            class Step {}
            class Ptx {}
            class Override {}
            @Einsum(value = "class 名前, 名前 SIGNATURE -> class SIGNATURE", named = true)
            FloatTensor f(FloatTensor device, FloatTensor call);
            @Einsum("iI,I𝑥->i𝑥") FloatTensor F(FloatTensor Access, FloatTensor org);
            @Einsum(value = "block result, result sum -> block sum", named = true, sizes = "sum=2")
            FloatTensor $L(FloatTensor $T, FloatTensor $$);
            @Einsum("αβ,βγ->αγ") FloatTensor größe(FloatTensor ä, FloatTensor a);
            @Einsum("ij,jk->ik") FloatTensor planned(FloatTensor i, FloatTensor iExtent);
            @Einsum("ij,jk->ik") FloatTensor f_(FloatTensor __, FloatTensor Class);
            @Einsum(value = "ij,jk,kl->il", semiring = Semiring.MAX_PLUS)
            float[][] step0(float[][] t0, float[][] t1, float[][] Float);
            """);
    assertThat(compiled.generatedSource()).matches("\\p{ASCII}*");
    assertThat(compiled.generatedSource()).contains("for (int alpha = 0; alpha < alphaExtent;");
    for (String method : List.of("f", "F", "$L", "größe", "planned", "f_")) {
      for (int n : new int[] {3, 40}) {
        FloatTensor a = counting(n, n);
        FloatTensor b = ones(n, 2);
        assertWithMessage(method)
            .that(floats(compiled.on(Device.cpu()).call(method, a, b)))
            .isEqualTo(Tensors.product(a, b));
      }
    }
  }

  @Test
  void ptxIsEmbeddedUnlessSwitchedOff() {
    assertThat(Compiled.of(PRODUCT, NO_CUDA, "-Aeinsum4j.emitPtx=true").paths().toString())
        .doesNotContainMatch("(?i)ptx");
    Compiled plain = Compiled.of(PRODUCT);
    assertThat(plain.paths().toString()).doesNotContain(".ptx");
    Compiled emitted = Compiled.of(PRODUCT, "-Aeinsum4j.emitPtx=true");
    assertThat(emitted.generatedSource()).isEqualTo(plain.generatedSource());
    List<String> files = emitted.paths().stream().filter(path -> path.endsWith(".ptx")).toList();
    assertThat(files).isNotEmpty();
    String constants = emitted.text("/CLASS_OUTPUT/sample/KernelsImpl$Ptx.class");
    for (String file : files) {
      assertThat(file).startsWith("/SOURCE_OUTPUT/sample/KernelsImpl_");
      assertWithMessage("%s is embedded unchanged", file)
          .that(constants.contains(emitted.text(file)))
          .isTrue();
    }
  }

  @Test
  void sixtyFourOperandsFitTheJit() {
    String ring = list(64, n -> "x%d x%d".formatted(n, (n + 1) % 64), ", ");
    String parameters = list(64, n -> "FloatTensor p" + n, ", ");
    Compiled compiled =
        Compiled.of(
            """
            @Einsum(value = "%1$s ->", named = true) float ring(%2$s);
            @Einsum(value = "%1$s ->", named = true, sizes = "%3$s") float fixed(%2$s);
            @Einsum(value = "%4$s->i", sizes = "i=3") void power(%2$s, @Out FloatTensor y);
            """
                .formatted(
                    ring, parameters, list(64, n -> "x" + n + "=2", ", "), list(64, n -> "i", ",")),
            NO_CUDA);
    MethodSizes.checkAllCompile(compiled);
    // The trace of this matrix's 64th power is 1 + 2^64.
    Object[] operands =
        Collections.nCopies(64, FloatTensor.wrap(new float[] {1, 0, 0, 2}, 2, 2)).toArray();
    assertThat(compiled.on(Device.cpu()).call("ring", operands)).isEqualTo(0x1p64f);
    assertThat(compiled.on(Device.cpu()).call("fixed", operands)).isEqualTo(0x1p64f);
  }

  @Test
  void manyOperandsOfRankSixtyFourFitTheJit() {
    int operands = 16;
    String inputs = list(operands, n -> list(64, axis -> "x" + (32 * n + axis), " "), ", ");
    Compiled compiled =
        Compiled.of(
            "@Einsum(value = \"%s -> x0\", named = true) FloatTensor wide(%s);"
                .formatted(inputs, list(operands, n -> "FloatTensor p" + n, ", ")),
            NO_CUDA);
    MethodSizes.checkAllCompile(compiled);
    int[] shape = new int[64];
    Arrays.fill(shape, 1);
    shape[0] = 2;
    shape[32] = 2;
    assertThat(
            floats(
                compiled
                    .on(Device.cpu())
                    .call("wide", Collections.nCopies(operands, ones(shape)).toArray())))
        .isEqualTo(new float[] {1 << operands, 1 << operands});
  }

  private static String list(int count, IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }
}
