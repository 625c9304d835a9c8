import static com.google.common.truth.Truth.assertThat;

import org.einsum4j.Einsum;
import org.einsum4j.processor.OtherProcessor.Generate;

/** Each of its types names something that another processor generates. */
public class Late implements Runnable {
  @Generate(
      name = "LateBase",
      source = "interface LateBase { @org.einsum4j.Einsum(\"i->\") int sum(int[] a); }")
  interface Derived extends LateBase {
    @Einsum("i,i->")
    int dot(int[] a, int[] b);
  }

  @Generate(name = "LateText", source = "interface LateText { String TRACE = \"ii\"; }")
  interface Constant {
    @Einsum(LateText.TRACE)
    int trace(int[][] a);
  }

  @Generate(name = "LateSettings", source = "record LateSettings(int scale) {}")
  abstract static class Configured {
    final int scale;

    Configured(LateSettings settings) {
      scale = settings.scale();
    }

    @Einsum("i->")
    abstract int sum(int[] a);
  }

  @Override
  public void run() {
    int[] v = {3, 4};
    assertThat(new LateBaseImpl().sum(v)).isEqualTo(7);
    assertThat(new Late_DerivedImpl().sum(v)).isEqualTo(7);
    assertThat(new Late_DerivedImpl().dot(v, v)).isEqualTo(25);
    assertThat(new Late_ConstantImpl().trace(new int[][] {v, v})).isEqualTo(7);
    assertThat(new Late_ConfiguredImpl(new LateSettings(2)).scale).isEqualTo(2);
  }
}
