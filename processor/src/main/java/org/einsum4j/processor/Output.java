package org.einsum4j.processor;

import java.io.IOException;
import java.io.Writer;
import javax.annotation.processing.Filer;
import javax.lang.model.element.TypeElement;
import org.einsum4j.processor.model.KernelType;

/** Writes the files of a checked type. Each names its origin, which keeps Gradle incremental. */
record Output(Filer filer, Options options) {

  void write(KernelType type, TypeElement origin) throws IOException {
    try (Writer file = filer.createSourceFile(type.implCanonicalName(), origin).openWriter()) {
      file.write("");
    }
  }
}
