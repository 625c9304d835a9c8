import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;
import org.einsum4j.Out;

interface Equations {
  // error: Unexpected '%'
  @Einsum("ij,j%")
  FloatTensor syntax(FloatTensor a, FloatTensor b);

  // error: has 2 operands, but the method has 1: [a]. Add a parameter
  @Einsum("ij,jk")
  FloatTensor tooFew(FloatTensor a);

  // error: has 1 operand, but the method has 2: [a, y]. Add a subscript, or mark
  @Einsum("ij->ji")
  FloatTensor tooMany(FloatTensor a, FloatTensor y);

  // error: 'k' is in no operand
  @Einsum("ij->ik")
  FloatTensor noExtent(FloatTensor a);

  // error: Nothing says how to split this axis
  @Einsum("b(hd)->bhd")
  FloatTensor noSplit(FloatTensor a);

  // error: Set named = true
  @Einsum("batch seq (head dim) -> batch head seq dim")
  FloatTensor einops(FloatTensor a);

  // warning: Set named = true
  @Einsum("batch dim -> dim batch")
  FloatTensor einopsThatNumpyTakes(FloatTensor a);

  // error: Set named = true
  @Einsum("batch dim -> dim")
  float[] einopsOnArrays(
      // error: 'a' has rank 2, but its subscript needs rank 8
      float[][] a,
      // error: The result is declared with rank 1
      @Out float[] y);

  @Einsum(
      value = "ij->i",
      // error: 'k' is not a label of the equation. Choose from [i, j]
      sizes = "k=3",
      // error: Expected an extent
      typical = "i=many")
  FloatTensor extents(FloatTensor a);

  // error: An ellipsis has no fixed extent
  @Einsum(value = "...i->i", sizes = "...=3")
  FloatTensor fixedEllipsis(FloatTensor a);

  // error: set named = true
  @Einsum(value = "hd->d", sizes = "hd=3")
  FloatTensor wordInSizes(FloatTensor a);

  // error: more than 2147483639 elements
  @Einsum(value = "i->ii", sizes = "i=46341")
  FloatTensor tooLarge(FloatTensor a);
}
