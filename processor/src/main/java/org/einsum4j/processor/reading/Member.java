package org.einsum4j.processor.reading;

import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ExecutableType;
import org.einsum4j.Einsum;
import org.einsum4j.Gradient;
import org.einsum4j.processor.model.Visibility;

/**
 * An abstract method that an implementation must supply.
 *
 * @param type as the type being read sees it, with type arguments filled in
 * @param rivals annotated methods of the same signature that unrelated supertypes bring
 */
record Member(
    ExecutableElement element,
    ExecutableType type,
    Visibility visibility,
    List<ExecutableElement> rivals) {

  static boolean isAnnotated(ExecutableElement method) {
    return Attributes.find(method, Einsum.class).isPresent()
        || Attributes.find(method, Gradient.class).isPresent();
  }

  String name() {
    return element.getSimpleName().toString();
  }

  Optional<Attributes> einsum() {
    return Attributes.find(element, Einsum.class);
  }

  Optional<Attributes> gradient() {
    return Attributes.find(element, Gradient.class);
  }
}
