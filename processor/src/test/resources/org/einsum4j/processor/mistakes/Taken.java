import org.einsum4j.Einsum;

// error: Cannot write TakenImpl, since another type has that name
interface Taken {
  @Einsum("i->")
  float sum(float[] a);
}
