package org.einsum4j.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.eclipse.jdt.internal.compiler.tool.EclipseCompiler;

/** A compiler that runs the processor on source files among the test resources. */
@SuppressWarnings("ImmutableEnumChecker") // The list and the supplier never change.
enum Toolchain {
  JAVAC(ToolProvider::getSystemJavaCompiler, "-Xlint:all,-processing", "-Xmaxerrs", "1000"),
  ECJ(EclipseCompiler::new, "-17", "-warn:-unusedPrivate", "-maxProblems", "1000");

  private final Supplier<JavaCompiler> compiler;

  private final List<String> options;

  Toolchain(Supplier<JavaCompiler> compiler, String... options) {
    this.compiler = compiler;
    this.options = List.of(options);
  }

  /** The source files in a folder of the resources. */
  static List<Path> sources(String folder) throws IOException, URISyntaxException {
    try (Stream<Path> files = Files.walk(Path.of(Toolchain.class.getResource(folder).toURI()))) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
  }

  /** Compiles into a folder that is on the class path too, and gives the compiler's messages. */
  List<Diagnostic<? extends JavaFileObject>> compile(List<Path> sources, Path output)
      throws IOException {
    JavaCompiler tool = compiler.get();
    DiagnosticCollector<JavaFileObject> messages = new DiagnosticCollector<>();
    String classPath = output + File.pathSeparator + System.getProperty("java.class.path");
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("-cp", classPath, "-encoding", "UTF-8"));
    arguments.addAll(List.of("-d", output.toString(), "-s", output.toString()));
    try (StandardJavaFileManager files = tool.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      JavaCompiler.CompilationTask task =
          tool.getTask(
              Writer.nullWriter(),
              files,
              messages,
              arguments,
              null,
              files.getJavaFileObjectsFromFiles(sources.stream().map(Path::toFile).toList()));
      task.setProcessors(List.of(new EinsumProcessor(), new OtherProcessor()));
      task.call();
    }
    return messages.getDiagnostics();
  }
}
