package org.einsum4j.processor.reading;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic.Kind;

/** Collects the problems of one type, so that one compile shows them all. */
final class Report {
  private final TypeElement subject;
  private final List<Problem> problems = new ArrayList<>();
  private int errors;
  private boolean unresolved;

  Report(TypeElement subject) {
    this.subject = subject;
  }

  void error(Element element, String message) {
    error(Place.of(element), message);
  }

  void error(Place place, String message) {
    add(Kind.ERROR, place, message);
  }

  /** An error only if no later round supplies what is missing. */
  void unresolved(Place place, String what) {
    unresolved = true;
    error(place, "Cannot resolve " + what + ". Import it, or check that it is generated.");
  }

  /** An inherited method may have no source, so its problems point at the type that inherits it. */
  void add(Kind kind, Place place, String message) {
    errors += kind == Kind.ERROR ? 1 : 0;
    Element member = place.element();
    Element owner = member;
    while (!(owner instanceof TypeElement)) {
      member = owner;
      owner = requireNonNull(owner.getEnclosingElement());
    }
    String origin = ((TypeElement) owner).getQualifiedName() + "." + member.getSimpleName();
    String identity = origin + member + place.element().getSimpleName() + message;
    problems.add(
        owner.equals(subject)
            ? new Problem(kind, message, place, identity, false)
            : new Problem(
                kind,
                "In inherited " + origin + ": " + message,
                Place.of(subject),
                identity,
                true));
  }

  /** How many errors there are so far. A check has passed if this did not grow. */
  int errors() {
    return errors;
  }

  boolean hasUnresolved() {
    return unresolved;
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }
}
