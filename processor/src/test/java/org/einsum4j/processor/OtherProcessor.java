package org.einsum4j.processor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Stands for any processor that runs beside ours: it writes the source that it is asked for. */
@SupportedAnnotationTypes("org.einsum4j.processor.OtherProcessor.Generate")
public final class OtherProcessor extends AbstractProcessor {

  /** Asks for a type in the default package. */
  public @interface Generate {
    String name();

    String source();
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    for (Element element : round.getElementsAnnotatedWith(Generate.class)) {
      Generate request = element.getAnnotation(Generate.class);
      try (Writer file = processingEnv.getFiler().createSourceFile(request.name()).openWriter()) {
        file.write(request.source());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return false;
  }
}
