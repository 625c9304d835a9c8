package org.einsum4j.spark;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.einsum4j.Device;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Equation;

/** Shards the star contraction along a summed label and along a kept one, and checks both. */
public final class StarJob {
  private static final String STAR = "ij,ik,il->jkl";
  private static final int SHARDS = 6;
  private static final double TOLERANCE = 1e-12;

  interface Kernels {
    @Einsum(STAR)
    DoubleTensor star(DoubleTensor a, DoubleTensor b, DoubleTensor c);
  }

  private StarJob() {}

  public static void main(String[] args) {
    Random random = new Random(1);
    DoubleTensor a = DoubleTensor.random(random, 4000, 30);
    DoubleTensor b = DoubleTensor.random(random, 4000, 40);
    DoubleTensor c = DoubleTensor.random(random, 4000, 50);
    DoubleTensor expected = new StarJob_KernelsImpl().star(a, b, c);

    // Generated classes are serializable, so tasks can capture one. Spark gives a task one core.
    Kernels inTasks = new StarJob_KernelsImpl(Device.cpu(1));
    ShardedEinsum sharded =
        new ShardedEinsum(Equation.parse(STAR), x -> inTasks.star(x.get(0), x.get(1), x.get(2)));

    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("einsum4j"))) {
      for (String label : List.of("i", "k")) {
        check(sharded.run(spark, List.of(a, b, c), label, SHARDS), expected);
        System.out.printf("%s in %s shards along %s matches one JVM%n", STAR, SHARDS, label);
      }
    }
  }

  private static void check(DoubleTensor result, DoubleTensor expected) {
    if (!Arrays.equals(result.shape(), expected.shape())) {
      throw new AssertionError("the result has shape " + Arrays.toString(result.shape()));
    }
    double[] values = result.toArray();
    double[] right = expected.toArray();
    for (int n = 0; n < right.length; n++) {
      if (Double.isNaN(values[n]) || Math.abs(values[n] - right[n]) > TOLERANCE * right[n]) {
        throw new AssertionError("an element is " + values[n] + ", and should be " + right[n]);
      }
    }
  }
}
