package org.einsum4j;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a scalar that multiplies the {@link Addend}, as beta does in BLAS. Where it is 0 the addend
 * is not read, so a NaN there does not survive. Only for {@link Semiring#SUM_PRODUCT}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface AddendScale {}
