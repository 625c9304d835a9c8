package org.einsum4j.processor.reading;

import javax.tools.Diagnostic;

/**
 * A message for the compiler to print.
 *
 * @param identity the same for one mistake, whichever type it was seen from
 * @param inherited whether it lies in a supertype, which may report it at a better place
 */
public record Problem(
    Diagnostic.Kind kind, String message, Place place, String identity, boolean inherited) {}
