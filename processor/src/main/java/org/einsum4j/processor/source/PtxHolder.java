package org.einsum4j.processor.source;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.einsum4j.internal.cuda.launch.StepKernels;
import org.einsum4j.processor.model.Kernel;
import org.einsum4j.processor.plan.Step;
import org.einsum4j.processor.ptx.PtxModule;
import org.einsum4j.processor.ptx.PtxWriter;

/**
 * Gathers the PTX of a type's steps in a class of its own, which only a call on a GPU loads. Each
 * module is one string constant, however many steps use it.
 */
final class PtxHolder {
  private final String className;
  private final PtxWriter writer = new PtxWriter();
  private final Map<List<PtxModule>, String> stepFields = new LinkedHashMap<>();

  PtxHolder(String className) {
    this.className = className;
  }

  /** An expression for the step's {@link StepKernels}. */
  CodeBlock kernelsOf(Kernel kernel, Step step) {
    String next = "KERNELS_" + stepFields.size();
    String field = stepFields.computeIfAbsent(writer.modules(kernel, step), unused -> next);
    return CodeBlock.of("$L.$L", className, field);
  }

  List<PtxModule> modules() {
    return stepFields.keySet().stream().flatMap(List::stream).distinct().toList();
  }

  TypeSpec write() {
    TypeSpec.Builder type = Code.privateClass(className).addJavadoc("The GPU's code.\n");
    Names names = new Names(stepFields.values());
    Map<PtxModule, String> texts = new LinkedHashMap<>();
    for (PtxModule module : modules()) {
      texts.put(module, names.constant(module.name()));
      CodeBlock text = CodeBlock.of("\"\"\"\n$L\"\"\"", module.text());
      type.addField(Code.constant(String.class, texts.get(module), text));
    }
    stepFields.forEach(
        (modules, field) -> {
          CodeBlock arguments = Code.names(modules.stream().map(texts::get).toList());
          CodeBlock kernels = CodeBlock.of("new $T($L)", StepKernels.class, arguments);
          type.addField(Code.constant(StepKernels.class, field, kernels));
        });
    return type.build();
  }
}
