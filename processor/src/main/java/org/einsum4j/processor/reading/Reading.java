package org.einsum4j.processor.reading;

import java.util.List;
import org.einsum4j.processor.model.KernelType;
import org.jspecify.annotations.Nullable;

/**
 * What came of reading one type.
 *
 * @param type present if there is a class to write
 * @param unresolved whether it names something undefined, which a later round may generate
 * @param requested whether it declares a kernel itself. One that only inherits kernels may be meant
 *     for another use, so it gets a class where it can, and no complaint where it cannot.
 */
public record Reading(
    @Nullable KernelType type, List<Problem> problems, boolean unresolved, boolean requested) {}
