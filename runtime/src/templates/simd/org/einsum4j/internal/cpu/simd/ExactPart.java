// #expand types where !narrow and !complex
package org.einsum4j.internal.cpu.simd;

import jdk.incubator.vector.$Part$Vector;

/**
 * The concrete class of $type$ vectors. The JIT does not know the class of a vector that a loop
 * carries or a conversion makes, and JDK 17 stops trusting its profile once other types have run;
 * the vector is then boxed. So kernels call no method on such a vector without a cast to this
 * class, which costs nothing.
 */
final class Exact$Part$ {
  static final Class<? extends $Part$Vector> CLASS =
      $Part$Vector.zero($Part$Vector.SPECIES_PREFERRED).getClass();

  private Exact$Part$() {}
}
