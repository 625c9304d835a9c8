import static com.google.common.truth.Truth.assertThat;

import org.einsum4j.Complex;
import org.einsum4j.ComplexFloatTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Gradient;

/** A gradient, like any method, computes in the type of its own result. */
public class Widths implements Runnable {
  interface Kernels {
    @Einsum("i,i->")
    double dot(float[] a, float[] b);

    @Gradient(of = "dot", wrt = "a")
    float[] dotByA(float[] a, float[] b, float dy);

    @Einsum("i->")
    Complex sum(ComplexFloatTensor z);

    @Gradient(of = "sum", wrt = "z")
    ComplexFloatTensor sumByZ(ComplexFloatTensor z, Complex dy);
  }

  @Override
  public void run() {
    Kernels kernels = new Widths_KernelsImpl();
    float[] v = {1, 2};
    assertThat(kernels.dotByA(v, v, 3)).isEqualTo(new float[] {3, 6});
    assertThat(kernels.sumByZ(ComplexFloatTensor.zeros(2), new Complex(1, 2)).toArray())
        .isEqualTo(new float[] {1, 2, 1, 2});
  }
}
