package org.einsum4j.processor;

import com.google.auto.service.AutoService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import org.einsum4j.processor.model.KernelType;
import org.einsum4j.processor.reading.Place;
import org.einsum4j.processor.reading.Problem;
import org.einsum4j.processor.reading.Reading;
import org.einsum4j.processor.reading.TypeReader;
import org.jspecify.annotations.Nullable;

/**
 * Writes a class for each type that has {@code @Einsum} or {@code @Gradient} methods.
 *
 * <p>It looks at every type, since one that only inherits its kernels bears no annotation, and it
 * claims no annotation, so other processors still see them all.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*")
public final class EinsumProcessor extends AbstractProcessor {
  /** Types that wait for a later round to generate something that they name. */
  private final Set<TypeName> deferred = new LinkedHashSet<>();

  /** Eclipse may offer a type twice. */
  private final Set<TypeName> finished = new HashSet<>();

  /** The {@link Problem#identity identities} of what has been printed. */
  private final Set<String> printed = new HashSet<>();

  private @Nullable Output output;

  /** Called by the compiler. */
  public EinsumProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Options.NAMES;
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (output == null) {
      output = new Output(processingEnv.getFiler(), Options.read(processingEnv));
    }
    Map<TypeElement, Reading> readings = read(round);
    List<Problem> problems = new ArrayList<>();
    readings.values().forEach(reading -> problems.addAll(reading.problems()));
    problems.sort(Comparator.comparing(Problem::inherited));
    for (Problem problem : problems) {
      if (printed.add(problem.identity())) {
        print(problem.kind(), problem.message(), problem.place());
      }
    }
    for (Map.Entry<TypeElement, Reading> entry : readings.entrySet()) {
      KernelType type = entry.getValue().type();
      if (type != null && !round.errorRaised()) {
        write(output, type, entry.getKey(), entry.getValue().requested());
      }
    }
    return false;
  }

  /** Reads this round's types and the deferred ones, and defers those that are not ready. */
  private Map<TypeElement, Reading> read(RoundEnvironment round) {
    Elements elements = processingEnv.getElementUtils();
    List<TypeElement> types =
        Stream.concat(
                deferred.stream().map(name -> name.find(elements)).filter(Objects::nonNull),
                withMemberTypes(round.getRootElements()))
            .toList();
    deferred.clear();
    Map<TypeElement, Reading> readings = new LinkedHashMap<>();
    for (TypeElement type : types) {
      TypeName name = TypeName.of(type, elements);
      Reading reading = TypeReader.read(type, elements, processingEnv.getTypeUtils());
      if (reading.unresolved() && !round.processingOver()) {
        deferred.add(name);
      } else if (finished.add(name)) {
        readings.put(type, reading);
      }
    }
    return readings;
  }

  private static Stream<TypeElement> withMemberTypes(Iterable<? extends Element> elements) {
    return ElementFilter.typesIn(elements).stream()
        .flatMap(
            type -> Stream.concat(Stream.of(type), withMemberTypes(type.getEnclosedElements())));
  }

  private void write(Output files, KernelType type, TypeElement origin, boolean requested) {
    String cannot = "Cannot write " + type.implCanonicalName();
    try {
      files.write(type, origin);
    } catch (FilerException taken) {
      if (requested) {
        String problem =
            cannot + ", since another type has that name. Rename one, or delete a stale copy.";
        print(Diagnostic.Kind.ERROR, problem, Place.of(origin));
      }
    } catch (IOException failure) {
      print(Diagnostic.Kind.ERROR, cannot + ": " + failure, Place.of(origin));
    }
  }

  private void print(Diagnostic.Kind kind, String message, Place place) {
    processingEnv
        .getMessager()
        .printMessage(kind, message, place.element(), place.annotation(), place.value());
  }

  /** An element is good for one round only, so a type is remembered by its name. */
  private record TypeName(String module, String canonicalName) {

    static TypeName of(TypeElement type, Elements elements) {
      ModuleElement module = elements.getModuleOf(type);
      return new TypeName(
          module == null ? "" : module.getQualifiedName().toString(),
          type.getQualifiedName().toString());
    }

    @Nullable TypeElement find(Elements elements) {
      return module.isEmpty()
          ? elements.getTypeElement(canonicalName)
          : elements.getTypeElement(elements.getModuleElement(module), canonicalName);
    }
  }
}
