package org.einsum4j.harness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded choices. {@link Random} gives the same ones on every JDK. */
record Dice(Random random) {
  static Dice seeded(long seed) {
    // Near seeds give near first draws unless they are spread.
    return new Dice(new Random(seed * 0x9E3779B97F4A7C15L));
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** With both ends included. */
  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> List<T> shuffled(Collection<T> items) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }
}
