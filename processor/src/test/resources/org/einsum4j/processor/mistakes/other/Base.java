package other;

import org.einsum4j.Einsum;

public abstract class Base {
  @Einsum("i->")
  abstract float sum(float[] a);
}
