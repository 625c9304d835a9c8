import org.einsum4j.Addend;
import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;

interface Ranks {
  @Einsum("ij,...jk->...ik")
  FloatTensor operands(
      // error: 'a' has rank 3, but its subscript needs rank 2.
      float[][][] a,
      // error: 'b' has rank 0, but its subscript needs rank 2 or more
      float b);

  @Einsum("ij->i")
  // error: declared with rank 0, but the equation gives rank 1
  float result(FloatTensor a);

  @Einsum("...i,...i->...")
  // error: declared with rank 1, but the equation gives rank 2 or more
  float[] ellipsis(float[][][] a, FloatTensor b);

  @Einsum("ij->i")
  FloatTensor addend(
      FloatTensor a,
      // error: 'c' has rank 2, so it cannot broadcast to a result of rank 1
      @Addend float[][] c);
}
