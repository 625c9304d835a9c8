package org.einsum4j.cuda.kernels;

import java.util.ArrayList;
import java.util.List;
import org.einsum4j.cuda.algebra.Element;
import org.einsum4j.cuda.algebra.Format;
import org.einsum4j.cuda.ptx.Address;
import org.einsum4j.cuda.ptx.Address.Space;
import org.einsum4j.cuda.ptx.Code;
import org.einsum4j.cuda.ptx.Entry;
import org.einsum4j.cuda.ptx.Value;

/**
 * Splits interleaved channels into planes, or joins them. A thread loads one vector for each
 * channel, regroups the elements in its registers, and stores as many vectors. The launch counts
 * strides in vectors.
 *
 * @param elementBytes 1, 2 or 4
 */
record ChannelsKernel(int elementBytes, int channels, boolean splits) {
  static final int THREADS = 256;

  private static final int WORDS = Format.INT.vectorLength();
  private static final int VECTOR_BYTES = WORDS * Integer.BYTES;

  String name() {
    return (splits ? "split" : "join") + channels;
  }

  void write(Entry entry) {
    Code code = entry.code();
    entry.fact("shape", name());
    Loops kept = new Loops(entry, "kept", Loops.ANY_DEPTH);
    Value index = code.block().timesPlus(code.integer(THREADS), code.thread());
    code.when(
        index.isBelow(kept.size()),
        () -> move(entry, kept.offsets(index, List.of(Side.FIRST, Side.RESULT))));
  }

  private void move(Entry entry, Offsets offsets) {
    List<Value> loaded = new ArrayList<>();
    for (Address vector : vectors(entry, Side.FIRST, Space.READ_ONLY, offsets)) {
      Format.INT.load(vector, WORDS).forEach(element -> loaded.addAll(element.parts()));
    }
    int word = 0;
    for (Address vector : vectors(entry, Side.RESULT, Space.GLOBAL, offsets)) {
      List<Element> words = new ArrayList<>();
      while (words.size() < WORDS) {
        words.add(new Element(List.of(gather(loaded, word++))));
      }
      Format.INT.store(vector, words);
    }
  }

  private List<Address> vectors(Entry entry, Side side, Space space, Offsets offsets) {
    Value step = entry.integer(side.field() + "Step");
    List<Address> vectors = new ArrayList<>();
    vectors.add(entry.pointer(side.field(), space).at(offsets.in(side), VECTOR_BYTES));
    while (vectors.size() < channels) {
      vectors.add(vectors.get(vectors.size() - 1).at(step, VECTOR_BYTES));
    }
    return vectors;
  }

  /** One word of those that the thread stores. */
  private Value gather(List<Value> loaded, int word) {
    int perWord = Integer.BYTES / elementBytes;
    if (perWord == 1) {
      return loaded.get(source(word));
    }
    int bits = Byte.SIZE * elementBytes;
    List<Value> pieces = new ArrayList<>();
    for (int n = 0; n < perWord; n++) {
      int source = source(word * perWord + n);
      Value holder = loaded.get(source / perWord);
      Value element = holder.dividedBy(1 << (source % perWord * bits)).modulo(1 << bits);
      pieces.add(element.times(1 << (n * bits)));
    }
    return pieces.stream().reduce(Value::plus).orElseThrow();
  }

  /** The place among the loaded elements of one that is stored. */
  private int source(int stored) {
    int pixels = VECTOR_BYTES / elementBytes;
    return splits
        ? stored % pixels * channels + stored / pixels
        : stored % channels * pixels + stored / channels;
  }
}
