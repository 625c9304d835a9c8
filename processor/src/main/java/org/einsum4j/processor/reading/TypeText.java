package org.einsum4j.processor.reading;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** Spells types out. A mirror's own {@code toString} varies by compiler, and shows annotations. */
final class TypeText {
  private TypeText() {}

  /** The type as fully qualified source text. */
  static String of(TypeMirror type) {
    TypeKind kind = type.getKind();
    if (kind.isPrimitive()) {
      return kind.name().toLowerCase(Locale.ROOT);
    }
    return switch (kind) {
      case ARRAY -> of(((ArrayType) type).getComponentType()) + "[]";
      case DECLARED -> declared((DeclaredType) type);
      case TYPEVAR -> ((TypeVariable) type).asElement().getSimpleName().toString();
      case WILDCARD -> wildcard((WildcardType) type);
      default -> type.toString();
    };
  }

  /** The type and every type that its text mentions. */
  static Stream<TypeMirror> parts(TypeMirror type) {
    Stream<? extends TypeMirror> inner =
        switch (type.getKind()) {
          case ARRAY -> Stream.of(((ArrayType) type).getComponentType());
          case DECLARED ->
              Stream.concat(
                  Stream.of(((DeclaredType) type).getEnclosingType()),
                  ((DeclaredType) type).getTypeArguments().stream());
          case WILDCARD ->
              Stream.of(
                      ((WildcardType) type).getExtendsBound(),
                      ((WildcardType) type).getSuperBound())
                  .filter(Objects::nonNull);
          default -> Stream.empty();
        };
    return Stream.concat(Stream.of(type), inner.flatMap(TypeText::parts));
  }

  private static String declared(DeclaredType type) {
    TypeElement element = (TypeElement) type.asElement();
    boolean inner =
        type.getEnclosingType().getKind() == TypeKind.DECLARED
            && !element.getModifiers().contains(Modifier.STATIC);
    String name =
        inner
            ? of(type.getEnclosingType()) + "." + element.getSimpleName()
            : element.getQualifiedName().toString();
    return type.getTypeArguments().isEmpty()
        ? name
        : type.getTypeArguments().stream()
            .map(TypeText::of)
            .collect(joining(", ", name + "<", ">"));
  }

  private static String wildcard(WildcardType type) {
    if (type.getExtendsBound() != null) {
      return "? extends " + of(type.getExtendsBound());
    }
    return type.getSuperBound() == null ? "?" : "? super " + of(type.getSuperBound());
  }
}
