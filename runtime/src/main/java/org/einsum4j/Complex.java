package org.einsum4j;

import java.io.Serializable;

/**
 * A complex scalar.
 *
 * @param re the real part
 * @param im the imaginary part
 */
public record Complex(double re, double im) implements Serializable {}
