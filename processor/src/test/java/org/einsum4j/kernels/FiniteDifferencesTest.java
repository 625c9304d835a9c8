package org.einsum4j.kernels;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.einsum4j.Complex;
import org.einsum4j.ComplexDoubleTensor;
import org.einsum4j.Device;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Tensor;
import org.einsum4j.harness.Compiled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * A gradient is how the loss {@code Re(sum(conj(dy) * y))} changes with each real and imaginary
 * part of an argument. This measures that on the forward method.
 */
class FiniteDifferencesTest {
  private static final double STEP = 1e-4;

  /**
   * Each parameter is a shape, such as {@code 2x3}, after {@code z} if it is complex and after any
   * marks. The result is complex if anything is.
   */
  @SuppressWarnings("ArrayRecordComponent") // Cases are found by identity.
  private record Case(String attributes, String... parameters) {
    boolean isComplex() {
      return Arrays.stream(parameters).anyMatch(each -> each.contains("z"));
    }

    @Override
    public String toString() {
      return attributes + " " + String.join(", ", parameters);
    }
  }

  private static final List<Case> CASES =
      List.of(
          new Case("\"ij,jk->ik\"", "3x4", "4x2"),
          new Case("\"ij,jk->ik\"", "11x12", "12x13", "@Scale"),
          new Case("\"abc->cab\"", "2x3x4"),
          new Case("\"iij->j\"", "3x3x2"),
          new Case("\"i->ii\"", "3"),
          new Case("\"ij,kl->i\"", "2x3", "2x2"),
          new Case("\"ij,ij->i\"", "1x3", "4x1"),
          new Case("\"...ij,...jk->...ik\"", "2x1x2x3", "3x3x2"),
          new Case("\"...i,...i->i\"", "2x3x2", "3x2"),
          new Case("value = \"b(hd),d->hb\", sizes = \"h=2\"", "3x8", "4"),
          new Case("value = \"i->ij\", sizes = \"j=3\"", "2"),
          new Case("\"(ij,jk),kl,l->i\"", "2x3", "3x4", "4x2", "2"),
          new Case("\"ij,jk->ik\"", "3x4", "4x2", "@Addend 2", "@AddendScale"),
          new Case("\"i,j->ij\"", "3", "4", "@Addend 3x1"),
          new Case("\"ij,jk->ik\"", "z2x3", "@Conjugate z3x2", "@Scale z"),
          new Case("\"ij,j,j->i\"", "z2x3", "3", "@Conjugate z1", "@Addend 2", "@AddendScale z"),
          new Case("\"ii->\"", "@Conjugate z3x3", "@Addend z", "@AddendScale z"));

  private static final Compiled.Instance KERNELS =
      Compiled.of(
              IntStream.range(0, CASES.size())
                  .mapToObj(FiniteDifferencesTest::declarations)
                  .collect(joining()),
              "-Aeinsum4j.cuda=false")
          .on(Device.cpu());

  private static String declarations(int number) {
    Case tried = CASES.get(number);
    List<String> parameters = new ArrayList<>();
    for (String text : tried.parameters()) {
      String marks = text.replaceAll("z?[0-9x]*$", "");
      String scalar = text.contains("z") ? "Complex" : "double";
      String type = text.contains("Scale") ? scalar : tensorType(text.contains("z"));
      parameters.add(marks + " " + type + " p" + parameters.size());
    }
    String all = String.join(", ", parameters);
    String result = tensorType(tried.isComplex());
    StringBuilder source = new StringBuilder();
    source.append("@Einsum(%s) %s f%d(%s);\n".formatted(tried.attributes(), result, number, all));
    for (int n = 0; n < parameters.size(); n++) {
      if (!tried.parameters()[n].contains("Scale")) {
        String type = tensorType(tried.parameters()[n].contains("z"));
        source.append(
            "@Gradient(of = \"f%1$d\", wrt = \"p%2$d\") %3$s g%1$d_%2$d(%4$s, %5$s dy);\n"
                .formatted(number, n, type, all, result));
      }
    }
    return source.toString();
  }

  private static String tensorType(boolean complex) {
    return complex ? "ComplexDoubleTensor" : "DoubleTensor";
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void everyGradientIsTheSlopeOfTheLoss(Case tried) {
    int number = CASES.indexOf(tried);
    Random random = new Random(number);
    List<double[]> storage = new ArrayList<>();
    List<Object> arguments = new ArrayList<>();
    for (String text : tried.parameters()) {
      boolean complex = text.contains("z");
      int[] shape =
          Arrays.stream(text.split("[^0-9]+"))
              .filter(digits -> !digits.isEmpty())
              .mapToInt(Integer::parseInt)
              .toArray();
      double[] data = draw(random, shape, complex);
      storage.add(data);
      Object scalar = complex ? new Complex(data[0], data[1]) : data[0];
      arguments.add(text.contains("Scale") ? scalar : tensor(data, shape, complex));
    }
    Object[] forward = arguments.toArray();
    int[] shape = ((Tensor) KERNELS.call("f" + number, forward)).shape();
    double[] dy = draw(random, shape, tried.isComplex());
    arguments.add(tensor(dy, shape, tried.isComplex()));
    for (int n = 0; n < forward.length; n++) {
      if (forward[n] instanceof Tensor variable) {
        Tensor gradient = (Tensor) KERNELS.call("g" + number + "_" + n, arguments.toArray());
        assertWithMessage("the shape for p%s", n)
            .that(gradient.shape())
            .isEqualTo(variable.shape());
        double[] data = storage.get(n);
        double[] slopes = parts(gradient);
        for (int at = 0; at < data.length; at++) {
          double before = loss(number, forward, dy);
          data[at] += STEP;
          double slope = (loss(number, forward, dy) - before) / STEP;
          data[at] -= STEP;
          assertWithMessage("part %s of p%s", at, n).that(slopes[at]).isWithin(1e-7).of(slope);
        }
      }
    }
  }

  private static double loss(int number, Object[] arguments, double[] dy) {
    double[] y = parts(KERNELS.call("f" + number, arguments));
    return IntStream.range(0, y.length).mapToDouble(n -> y[n] * dy[n]).sum();
  }

  private static double[] draw(Random random, int[] shape, boolean complex) {
    int parts = Arrays.stream(shape).reduce(complex ? 2 : 1, (a, b) -> a * b);
    return random.doubles(parts, -1, 1).toArray();
  }

  private static Tensor tensor(double[] data, int[] shape, boolean complex) {
    return complex ? ComplexDoubleTensor.wrap(data, shape) : DoubleTensor.wrap(data, shape);
  }

  private static double[] parts(Object tensor) {
    return tensor instanceof DoubleTensor real
        ? real.toArray()
        : ((ComplexDoubleTensor) tensor).toArray();
  }
}
