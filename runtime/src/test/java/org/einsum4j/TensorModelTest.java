package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.Refusals.misshapen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.einsum4j.internal.call.Access;

/** Holds random chains of views against a model that lists every element and has no strides. */
class TensorModelTest {

  @Property(tries = 3000, seed = "1")
  void viewsShowTheModelsElements(@ForAll long seed) {
    Random random = new Random(seed);
    Pair pair = Pair.counting(random);
    for (int step = 0; step < 6; step++) {
      pair = pair.next(random);
      assertThat(pair.tensor.shape()).isEqualTo(pair.shape);
      assertThat(pair.tensor.toArray()).isEqualTo(pair.elements);
      assertThat(pair.indices().stream().mapToInt(pair.tensor::get).toArray())
          .isEqualTo(pair.elements);
      assertThat(Access.mayOverlapItself(pair.tensor))
          .isEqualTo(Arrays.stream(pair.elements).distinct().count() < pair.elements.length);
    }
  }

  @Property(tries = 3000, seed = "2")
  void copyingWithinOneArrayReadsEverythingFirst(@ForAll long seed) {
    Random random = new Random(seed);
    int[] data = IntStream.range(0, 8 * 8 * 8).toArray();
    int[] shape = random.ints(3, 0, 5).toArray();
    IntTensor from = window(data, shape, random);
    IntTensor to = window(data, shape, random);
    int[] sources = from.toArray();
    int[] targets = to.toArray();
    int[] expected = data.clone();
    for (int n = 0; n < sources.length; n++) {
      expected[targets[n]] = sources[n];
    }
    from.copyTo(to);
    assertThat(data).isEqualTo(expected);
  }

  private static IntTensor window(int[] data, int[] shape, Random random) {
    IntTensor window = IntTensor.wrap(data, 8, 8, 8).swapAxes(random.nextInt(3), random.nextInt(3));
    for (int axis = 0; axis < 3; axis++) {
      int step = 1 + random.nextInt(2);
      int start = random.nextInt(9 - step * shape[axis]);
      window = window.slice(axis, start, start + step * shape[axis], step);
      window = random.nextBoolean() ? window.flip(axis) : window;
    }
    return window;
  }

  /** A tensor and its model. Each element's value is its position in the storage. */
  private static final class Pair {
    final IntTensor tensor;
    final int[] shape;
    final int[] elements;

    Pair(IntTensor tensor, int[] shape, int[] elements) {
      this.tensor = tensor;
      this.shape = shape;
      this.elements = elements;
    }

    static Pair counting(Random random) {
      int[] shape = random.ints(random.nextInt(5), 1, 7).toArray();
      int[] elements = IntStream.range(0, size(shape)).toArray();
      return new Pair(IntTensor.wrap(elements.clone(), shape), shape, elements);
    }

    Pair next(Random random) {
      int rank = shape.length;
      if (rank == 0) {
        return broadcast(random);
      }
      int axis = random.nextInt(rank);
      int other = random.nextInt(rank);
      int written = random.nextBoolean() ? axis : axis - rank;
      List<Integer> order = new ArrayList<>(IntStream.range(0, rank).boxed().toList());
      switch (random.nextInt(9)) {
        case 0 -> {
          Collections.shuffle(order, random);
          return reordered(tensor.permute(ints(order)), ints(order));
        }
        case 1 -> {
          Collections.swap(order, axis, other);
          return reordered(tensor.swapAxes(written, other - rank), ints(order));
        }
        case 2 -> {
          order.add(other, order.remove(axis));
          return reordered(tensor.moveAxis(written, other - rank), ints(order));
        }
        case 3 -> {
          int start = random.nextInt(shape[axis] / 2 + 1);
          int stop = Math.max(start, shape[axis] - random.nextInt(2));
          int step = 1 + random.nextInt(3);
          int[] kept = IntStream.iterate(start, n -> n < stop, n -> n + step).toArray();
          return taken(tensor.slice(written, start, stop, step), axis, kept);
        }
        case 4 -> {
          int[] kept = IntStream.range(0, shape[axis]).map(n -> shape[axis] - 1 - n).toArray();
          return taken(tensor.flip(written), axis, kept);
        }
        case 5 -> {
          if (shape[axis] == 0) {
            return this;
          }
          int index = random.nextInt(shape[axis]);
          int[] rest = IntStream.range(0, rank).filter(n -> n != axis).map(n -> shape[n]).toArray();
          return new Pair(tensor.select(written, index), rest, taken(tensor, axis, index).elements);
        }
        case 6 -> {
          return elements.length < 500 ? broadcast(random) : this;
        }
        default -> {
          return reshaped(random);
        }
      }
    }

    private Pair reordered(IntTensor view, int[] axes) {
      return mapped(
          view,
          Arrays.stream(axes).map(axis -> shape[axis]).toArray(),
          index -> {
            int[] source = new int[axes.length];
            for (int n = 0; n < axes.length; n++) {
              source[axes[n]] = index[n];
            }
            return source;
          });
    }

    private Pair taken(IntTensor view, int axis, int... kept) {
      return mapped(
          view, with(shape, axis, kept.length), index -> with(index, axis, kept[index[axis]]));
    }

    private Pair broadcast(Random random) {
      int[] wider = random.ints(shape.length + 1, 1, 4).toArray();
      for (int axis = 0; axis < shape.length; axis++) {
        wider[axis + 1] = shape[axis] == 1 ? wider[axis + 1] : shape[axis];
      }
      return mapped(
          tensor.broadcastTo(wider),
          wider,
          index -> IntStream.range(0, shape.length).map(n -> index[n + 1] % shape[n]).toArray());
    }

    /** Reshaping must succeed exactly where some strides would give the elements. */
    private Pair reshaped(Random random) {
      int[] target = new int[1 + random.nextInt(4)];
      Arrays.fill(target, 1);
      target[0] = elements.length == 0 ? 0 : 1;
      for (int left = elements.length, factor = 2; left > 1; factor++) {
        for (; left % factor == 0; left /= factor) {
          target[random.nextInt(target.length)] *= factor;
        }
      }
      Pair model = new Pair(tensor, target, elements);
      if (!model.isEvenlySpaced()) {
        misshapen("allow no view", () -> tensor.reshape(target));
        return this;
      }
      int[] written = random.nextBoolean() ? with(target, 0, -1) : target;
      return new Pair(tensor.reshape(written), target, elements);
    }

    private boolean isEvenlySpaced() {
      for (int[] index : indices()) {
        int expected = elements[0];
        for (int axis = 0; axis < shape.length; axis++) {
          int[] unit = with(new int[shape.length], axis, Math.min(1, index[axis]));
          expected += index[axis] * (at(unit) - elements[0]);
        }
        if (at(index) != expected) {
          return false;
        }
      }
      return true;
    }

    private Pair mapped(IntTensor view, int[] viewShape, UnaryOperator<int[]> source) {
      List<int[]> indices = new Pair(view, viewShape, elements).indices();
      return new Pair(view, viewShape, indices.stream().map(source).mapToInt(this::at).toArray());
    }

    List<int[]> indices() {
      List<int[]> indices = new ArrayList<>();
      for (int n = 0; n < size(shape); n++) {
        int[] index = new int[shape.length];
        for (int axis = shape.length - 1, rest = n; axis >= 0; rest /= shape[axis--]) {
          index[axis] = rest % shape[axis];
        }
        indices.add(index);
      }
      return indices;
    }

    private int at(int[] index) {
      int n = 0;
      for (int axis = 0; axis < shape.length; axis++) {
        n = n * shape[axis] + index[axis];
      }
      return elements[n];
    }

    private static int size(int[] shape) {
      return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    }

    private static int[] with(int[] values, int at, int value) {
      int[] changed = values.clone();
      changed[at] = value;
      return changed;
    }

    private static int[] ints(List<Integer> values) {
      return values.stream().mapToInt(Integer::intValue).toArray();
    }
  }
}
