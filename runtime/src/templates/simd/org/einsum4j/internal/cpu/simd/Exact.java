package org.einsum4j.internal.cpu.simd;

/**
 * The concrete classes of vectors. The JIT does not know the class of a vector that a loop carries
 * or a conversion makes, and stops trusting its profile once other types have run; the vector is
 * then boxed. So kernels call no method on such a vector without a cast to one of these, which
 * costs nothing.
 */
final class Exact {
  private Exact() {}

  // #each types where !narrow and !complex
  static final class Of$Part$ {
    static final Class<? extends $Part$Vector> CLASS =
        $Part$Vector.zero($Part$Vector.SPECIES_PREFERRED).getClass();

    private Of$Part$() {}
  }

  // #end
}
