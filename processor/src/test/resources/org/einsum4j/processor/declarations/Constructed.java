import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.util.List;
import org.einsum4j.Device;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;

public class Constructed implements Runnable {
  abstract static class Layer<T> {
    final String made;

    Layer() {
      made = "plain";
    }

    protected Layer(List<? extends T> device, int... threads) throws IOException {
      made = device + " " + threads.length;
    }

    <N extends Number> Layer(N number, String text) {
      made = number + text;
    }

    private Layer(boolean hidden) {
      made = "hidden";
    }

    @Einsum("i,i->")
    protected abstract double dot(double[] a, double[] b);

    @Einsum("i->")
    abstract double sum(double[] a);
  }

  /** Its constructor calls a kernel before the subclass has set a field. */
  abstract static class Eager {
    final DoubleTensor gram;

    Eager(DoubleTensor a) {
      gram = gram(a, a);
    }

    @Einsum("ki,kj->ij")
    abstract DoubleTensor gram(DoubleTensor a, DoubleTensor b);
  }

  /** Its own constructor takes a device, as the generated ones do. */
  abstract static class Placed {
    final Device device;

    Placed() {
      this(Device.cpu(2));
    }

    Placed(Device device) {
      this.device = device;
    }

    @Einsum("i->")
    abstract double sum(double[] a);
  }

  @Override
  public void run() {
    double[] v = {3, 4};
    Layer<String> plain = new Constructed_LayerImpl<>();
    assertThat(plain.dot(v, v)).isEqualTo(25.0);
    assertThat(new Constructed_LayerImpl<String>(Device.cpu(1)).sum(v)).isEqualTo(7.0);
    assertThat(new Constructed_LayerImpl<String>(1.5, "x").made).isEqualTo("1.5x");
    try {
      assertThat(new Constructed_LayerImpl<String>(List.of("a"), 1, 2).made).isEqualTo("[a] 2");
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
    DoubleTensor ones = DoubleTensor.scalar(1).broadcastTo(100, 100);
    assertThat(new Constructed_EagerImpl(ones).gram.get(0, 0)).isEqualTo(100.0);
    Placed placed = new Constructed_PlacedImpl(Device.cpu(1));
    assertThat(placed.device).isEqualTo(Device.cpu(1));
    assertThat(placed.sum(v)).isEqualTo(7.0);
  }
}
