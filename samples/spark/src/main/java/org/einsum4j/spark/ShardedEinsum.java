package org.einsum4j.spark;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.einsum4j.Addend;
import org.einsum4j.Device;
import org.einsum4j.DoubleTensor;
import org.einsum4j.Einsum;
import org.einsum4j.Equation;
import org.einsum4j.Out;

/**
 * Runs a kernel as Spark tasks, each on one range of a label. Along a summed label the parts are
 * added, and along a kept one they are laid side by side.
 *
 * @param equation the kernel's, with no ellipsis, group or diagonal, so that a label is an axis
 */
record ShardedEinsum(Equation equation, Function<List<DoubleTensor>, DoubleTensor> kernel) {
  interface Sums {
    @Einsum("...->...")
    DoubleTensor add(DoubleTensor part, @Out @Addend DoubleTensor sum);
  }

  /**
   * The slices of the operands that hold the label, by position. A view ships only its own part.
   */
  private record Shard(Map<Integer, DoubleTensor> slices) implements Serializable {}

  DoubleTensor run(JavaSparkContext spark, List<DoubleTensor> operands, String label, int count) {
    int[] shape =
        equation.outputShape(operands.stream().map(DoubleTensor::shape).toArray(int[][]::new));
    List<Shard> shards =
        IntStream.range(0, count).mapToObj(n -> new Shard(new HashMap<>())).toList();
    Map<Integer, DoubleTensor> whole = new HashMap<>();
    for (int position = 0; position < operands.size(); position++) {
      DoubleTensor operand = operands.get(position);
      int axis = equation.inputs().get(position).indexOf(label);
      if (axis < 0 || operand.shape()[axis] == 1) {
        whole.put(position, operand);
      } else {
        for (int n = 0; n < count; n++) {
          shards.get(n).slices().put(position, slice(operand, axis, n, count));
        }
      }
    }
    if (whole.size() == operands.size()) {
      throw new IllegalArgumentException("no operand of " + equation + " varies along " + label);
    }

    JavaRDD<DoubleTensor> parts = compute(spark, shards, whole);
    int keptAxis = equation.output().indexOf(label);
    return keptAxis < 0 ? sum(parts) : concatenate(parts.collect(), keptAxis, shape);
  }

  /** Operands that every shard needs whole are sent once to each executor. */
  private JavaRDD<DoubleTensor> compute(
      JavaSparkContext spark, List<Shard> shards, Map<Integer, DoubleTensor> whole) {
    Broadcast<Map<Integer, DoubleTensor>> shared = spark.broadcast(whole);
    Function<List<DoubleTensor>, DoubleTensor> inTask = kernel;
    return spark
        .parallelize(shards, shards.size())
        .map(
            shard -> {
              Map<Integer, DoubleTensor> operands = new TreeMap<>(shared.value());
              operands.putAll(shard.slices());
              return inTask.call(List.copyOf(operands.values()));
            });
  }

  private static DoubleTensor sum(JavaRDD<DoubleTensor> parts) {
    Sums sums = new ShardedEinsum_SumsImpl(Device.cpu(1));
    return parts.treeReduce(sums::add);
  }

  private static DoubleTensor concatenate(List<DoubleTensor> parts, int axis, int[] shape) {
    DoubleTensor result = DoubleTensor.zeros(shape);
    for (int n = 0; n < parts.size(); n++) {
      parts.get(n).copyTo(slice(result, axis, n, parts.size()));
    }
    return result;
  }

  /** The nth of {@code count} nearly equal ranges of an axis. */
  private static DoubleTensor slice(DoubleTensor tensor, int axis, int n, int count) {
    long extent = tensor.shape()[axis];
    return tensor.slice(axis, (int) (extent * n / count), (int) (extent * (n + 1) / count));
  }
}
