package org.einsum4j.internal.cuda.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.einsum4j.Semiring;
import org.einsum4j.internal.loops.Operand;
import org.einsum4j.internal.loops.Space;
import org.einsum4j.internal.memory.ElementType;

/** The kernels that no equation shapes. The build writes them, and their first use reads them. */
final class BuiltInKernels {
  private static final String RESOURCE = "built-in.ptx";
  private static final Map<String, StepKernels> BY_OPERATION = read();

  private BuiltInKernels() {}

  /** The kernels for a step with one operand. */
  static StepKernels of(Space space) {
    Operand source = space.first();
    ElementType type = source.type();
    String mark = "";
    if (source.unsigned() && type.bytes() < space.type().bytes() && type.bytes() < Integer.BYTES) {
      mark = "unsigned_";
    } else if (source.conjugate() && type.isComplex()) {
      mark = "conjugate_";
    }
    return of(mark + type, space.type(), space.isMove() ? Semiring.SUM_PRODUCT : space.semiring());
  }

  /** The kernels that read and write one type. They include a reduction. */
  static StepKernels of(ElementType type, Semiring semiring) {
    return of(type.name(), type, semiring);
  }

  private static StepKernels of(String source, ElementType result, Semiring semiring) {
    String operation = (source + "_to_" + result + "_" + semiring).toLowerCase(Locale.ROOT);
    StepKernels kernels = BY_OPERATION.get(operation);
    if (kernels == null) {
      throw new IllegalArgumentException("the runtime has no kernel for " + operation);
    }
    return kernels;
  }

  private static Map<String, StepKernels> read() {
    String all;
    try (InputStream stream = BuiltInKernels.class.getResourceAsStream(RESOURCE)) {
      all = new String(requireNonNull(stream, RESOURCE).readAllBytes(), US_ASCII);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, StepKernels> kernels = new HashMap<>();
    for (String text : all.split("(?=" + KernelModule.START + ")", -1)) {
      KernelModule module = new KernelModule(text);
      kernels.computeIfAbsent(module.fact("operation"), unused -> new StepKernels()).add(module);
    }
    return kernels;
  }
}
