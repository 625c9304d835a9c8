package org.einsum4j.processor.source;

import java.util.List;
import org.einsum4j.processor.ptx.PtxModule;

/**
 * What is generated for one type.
 *
 * @param java the whole source file, in ASCII, so that it means the same in every encoding
 * @param ptx the modules that the source holds as constants
 */
public record GeneratedFiles(String java, List<PtxModule> ptx) {}
