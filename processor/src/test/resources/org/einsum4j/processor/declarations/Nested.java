import static com.google.common.truth.Truth.assertThat;

import java.lang.reflect.Modifier;
import org.einsum4j.Einsum;

public class Nested implements Runnable {
  public interface Open {
    @Einsum("i->")
    float sum(float[] a);

    default float mean(float... a) {
      return sum(a) / a.length;
    }

    static Open create() {
      return new Nested_OpenImpl();
    }

    @Override
    String toString();
  }

  enum Shut {
    ;

    public interface Deep {
      @Einsum("i->")
      int sum(int... a);
    }
  }

  sealed interface Sealed permits Nested_SealedImpl {
    @Einsum("i->")
    long sum(long[] a);
  }

  @Deprecated
  interface Old {
    @Deprecated(forRemoval = true)
    @Einsum("i->")
    float sum(float[] a);
  }

  @Override
  public void run() {
    assertThat(Open.create().mean(1, 2, 6)).isEqualTo(3f);
    assertThat(new Nested_Shut_DeepImpl().sum(1, 2, 3)).isEqualTo(6);
    assertThat(new Nested_SealedImpl().sum(new long[] {1, 2})).isEqualTo(3);
    Old old = new Nested_OldImpl();
    assertThat(old.sum(new float[] {1, 2})).isEqualTo(3f);
    assertThat(Modifier.isPublic(Nested_OpenImpl.class.getModifiers())).isTrue();
    assertThat(Modifier.isPublic(Nested_Shut_DeepImpl.class.getModifiers())).isFalse();
  }
}
