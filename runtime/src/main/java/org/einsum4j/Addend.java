package org.einsum4j;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a value that is joined to the result by the semiring's sum. It is broadcast to the result's
 * shape, aligned on the last axes, and has no subscript in the equation.
 *
 * @see AddendScale
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Addend {}
