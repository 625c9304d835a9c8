package org.einsum4j.gpucheck;

import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** One size at which a kernel is timed. */
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(Timed.Sizes.class)
@interface Timed {
  Kind kind();

  /** Such as {@code i=2 j=3}. */
  String extents();

  /** The table's groups, in order. */
  enum Kind {
    PRODUCT,
    BATCHED,
    STREAMING,
    NETWORK,
    CONTRACTION,
    PERMUTATION
  }

  /** Holds the repeats. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Sizes {
    Timed[] value();
  }
}
