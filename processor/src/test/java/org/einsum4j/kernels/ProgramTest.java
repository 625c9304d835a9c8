package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.einsum4j.Device;
import org.einsum4j.harness.Compiled;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole programs, each in a new JVM that has only the runtime. */
class ProgramTest {
  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws Exception {
    Compiled compiled =
        Compiled.of(
            """
            @Einsum("ij,jk->ik") double[][] product(double[][] a, double[][] b);
            @Einsum("...ij,...jk,k->...i") FloatTensor chain(FloatTensor a, FloatTensor b, float[] v);

            static void main(String[] arguments) throws Exception {
              boolean large = arguments[0].equals("large");
              Kernels kernels = large ? new KernelsImpl(Device.cpu()) : new KernelsImpl();
              if (arguments[0].equals("serialised")) {
                var bytes = new java.io.ByteArrayOutputStream();
                new java.io.ObjectOutputStream(bytes).writeObject(new KernelsImpl(Device.cpu(1)));
                var in = new java.io.ByteArrayInputStream(bytes.toByteArray());
                kernels = (Kernels) new java.io.ObjectInputStream(in).readObject();
              }
              int n = large ? 200 : 2;
              double[][] a = new double[n][n];
              a[0][0] = 3;
              System.out.println(kernels.product(a, a)[0][0]);
              FloatTensor b = FloatTensor.scalar(1).broadcastTo(2, n, n);
              System.out.println(kernels.chain(b, b, new float[] {5}).get(1, 1));
            }
            """);
    for (Map.Entry<String, byte[]> file : compiled.classFiles().entrySet()) {
      Files.createDirectories(classes.resolve(file.getKey()).getParent());
      Files.write(classes.resolve(file.getKey()), file.getValue());
    }
  }

  /** What the program prints, among the names of the classes that it loads. */
  private static List<String> run(String mode) throws Exception {
    Path runtime =
        Path.of(Device.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String path = classes + File.pathSeparator + runtime;
    Process process =
        new ProcessBuilder(java, "-Xlog:class+load::none", "-cp", path, "sample.Kernels", mode)
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertWithMessage(output).that(process.waitFor()).isEqualTo(0);
    return output.lines().map(line -> line.replaceAll(" source: .*", "")).toList();
  }

  private static List<String> matching(List<String> lines, String pattern) {
    return lines.stream().filter(line -> line.matches(pattern)).toList();
  }

  @Test
  void smallCallsStartNoMachinery() throws Exception {
    List<String> lines = run("small");
    assertThat(lines).containsAtLeast("9.0", "org.einsum4j.internal.call.Call", "20.0").inOrder();
    List<String> since = lines.subList(lines.indexOf("sample.Kernels"), lines.size());
    assertThat(matching(since, ".*(Lambda|StringConcatFactory|\\.cuda\\.|Gpu|Ptx|simd|Logger).*"))
        .isEmpty();
  }

  @Test
  void largeCallsOnTheCpuLoadNoGpuCode() throws Exception {
    List<String> lines = run("large");
    assertThat(lines).containsAtLeast("9.0", "200000.0").inOrder();
    assertThat(matching(lines, ".*(\\.cuda\\.|Gpu|Ptx).*")).isEmpty();
  }

  @Test
  void anInstanceSurvivesSerialisation() throws Exception {
    assertThat(run("serialised")).containsAtLeast("9.0", "20.0").inOrder();
  }
}
