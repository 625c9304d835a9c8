package org.einsum4j.processor.model;

import java.util.List;
import org.einsum4j.Semiring;
import org.einsum4j.internal.memory.ElementType;
import org.einsum4j.internal.notation.Bracket;
import org.einsum4j.internal.notation.Subscript;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel computes, whether an einsum or a gradient: {@code scale * einsum(factors -> output)
 * + addendScale * addend}.
 *
 * @param brackets the order of contraction that the user fixed, as indices of {@code factors}
 * @param type the type of the arithmetic
 * @param conjugateScale whether the scale is conjugated first; never set for a real one
 * @param addend in a gradient, only ever its own {@code @Out @Addend}
 */
public record Formula(
    List<Factor> factors,
    Subscript output,
    List<Bracket> brackets,
    ElementType type,
    Semiring semiring,
    @Nullable Parameter scale,
    boolean conjugateScale,
    @Nullable Parameter addend,
    @Nullable Parameter addendScale) {}
