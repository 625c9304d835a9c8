package org.einsum4j.processor.model;

/** Who may call a method or constructor. */
public enum Visibility {
  PUBLIC,
  PROTECTED,
  PACKAGE
}
