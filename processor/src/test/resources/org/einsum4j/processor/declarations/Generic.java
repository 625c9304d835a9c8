import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.einsum4j.Einsum;
import org.einsum4j.FloatTensor;
import org.einsum4j.Gradient;

public class Generic implements Runnable {
  interface Algebra<M, V> {
    @Einsum("ij,j->i")
    V apply(M matrix, V vector);

    @Gradient(of = "apply", wrt = "vector")
    V back(M matrix, V vector, V dy);
  }

  interface OnArrays extends Algebra<double[][], double[]> {}

  interface OnTensors extends Algebra<FloatTensor, FloatTensor> {}

  interface Tagged<T extends Number & Comparable<T>, U extends List<? super T[]>> {
    @Einsum("i->")
    <E extends Exception> int sum(int[] a) throws E;
  }

  interface Transpose extends UnaryOperator<int[][]> {
    @Override
    @Einsum("ij->ji")
    int[][] apply(int[][] a);
  }

  @Override
  public void run() {
    Algebra<double[][], double[]> arrays = new Generic_OnArraysImpl();
    double[][] m = {{1, 2}, {3, 4}};
    double[] v = {1, 10};
    assertThat(arrays.apply(m, v)).isEqualTo(new double[] {21, 43});
    assertThat(arrays.back(m, v, v)).isEqualTo(new double[] {31, 42});
    FloatTensor row = FloatTensor.wrap(new float[] {1, 2}, 1, 2);
    assertThat(new Generic_OnTensorsImpl().apply(row, row.select(0, 0)).get(0)).isEqualTo(5f);
    var tagged = new Generic_TaggedImpl<Integer, List<Object>>();
    assertThat(tagged.sum(new int[] {1, 2})).isEqualTo(3);
    UnaryOperator<int[][]> transpose = new Generic_TransposeImpl();
    assertThat(transpose.apply(new int[][] {{1, 2}})).isEqualTo(new int[][] {{1}, {2}});
  }
}
