package org.einsum4j.internal.cuda.launch;

import static com.google.common.truth.Truth.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The executor is too slow to reach indices near 2^31, so their division is checked here. */
class DivisorTest {

  @Property(seed = "1", tries = 5000)
  void dividesEveryIndex(
      @ForAll @IntRange(min = 1) int extent, @ForAll @IntRange(min = 0) int index) {
    Divisor divisor = Divisor.of(extent);
    int lastMultiple = Integer.MAX_VALUE / extent * extent;
    for (int n : new int[] {index, lastMultiple - 1, lastMultiple, Integer.MAX_VALUE}) {
      int high = (int) ((n * Integer.toUnsignedLong(divisor.multiplier())) >>> Integer.SIZE);
      assertThat((high + n) >>> divisor.shift()).isEqualTo(n / extent);
    }
  }
}
