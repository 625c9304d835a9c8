package org.einsum4j.harness;

import static com.google.testing.compile.CompilationSubject.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.JavaFileObject;
import org.einsum4j.Device;
import org.einsum4j.processor.EinsumProcessor;

/** An interface {@code sample.Kernels}, compiled by javac with no warning, and loaded. */
public final class Compiled {
  private static final String CLASSES = "/CLASS_OUTPUT/";

  /** By their paths, such as {@code /SOURCE_OUTPUT/sample/KernelsImpl.java}. */
  private final Map<String, byte[]> files = new TreeMap<>();

  private final ClassLoader loader =
      new ClassLoader(Compiled.class.getClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
          byte[] bytes = classFiles().get(name.replace('.', '/') + ".class");
          if (bytes == null) {
            throw new ClassNotFoundException(name);
          }
          return defineClass(name, bytes, 0, bytes.length);
        }
      };

  private final Map<String, byte[]> classFiles = new TreeMap<>();

  private Compiled(Compilation compilation) {
    for (JavaFileObject file : compilation.generatedFiles()) {
      String path = file.toUri().getPath();
      try (InputStream in = file.openInputStream()) {
        files.put(path, in.readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (path.startsWith(CLASSES)) {
        classFiles.put(path.substring(CLASSES.length()), files.get(path));
      }
    }
  }

  /** Takes the members of the interface, and further options for javac. */
  public static Compiled of(String members, String... options) {
    String source =
        "package sample;\nimport org.einsum4j.*;\npublic interface Kernels {\n" + members + "\n}\n";
    List<String> all = new ArrayList<>(List.of("-Xlint:all,-processing", "-Werror"));
    all.addAll(List.of(options));
    Compilation compilation =
        Compiler.javac()
            .withProcessors(new EinsumProcessor())
            .withOptions(all)
            .compile(JavaFileObjects.forSourceString("sample.Kernels", source));
    assertThat(compilation).succeededWithoutWarnings();
    return new Compiled(compilation);
  }

  public String generatedSource() {
    return text("/SOURCE_OUTPUT/sample/KernelsImpl.java");
  }

  public List<String> paths() {
    return List.copyOf(files.keySet());
  }

  public String text(String path) {
    return new String(files.get(path), StandardCharsets.UTF_8);
  }

  /** By their paths below the root of the class path. */
  public Map<String, byte[]> classFiles() {
    return classFiles;
  }

  public Instance on(Device device) {
    try {
      Class<?> impl = loader.loadClass("sample.KernelsImpl");
      return new Instance(impl.getConstructor(Device.class).newInstance(device));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the generated class does not load", e);
    }
  }

  /** A {@code KernelsImpl}. */
  public record Instance(Object object) {

    /** Calls the one method of that name, and throws what it throws. */
    public Object call(String name, Object... arguments) {
      Method method =
          Arrays.stream(object.getClass().getMethods())
              .filter(each -> each.getName().equals(name))
              .findFirst()
              .orElseThrow();
      try {
        return method.invoke(object, arguments);
      } catch (InvocationTargetException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw (RuntimeException) e.getCause();
      } catch (IllegalAccessException e) {
        throw new LinkageError(name + " is not public", e);
      }
    }
  }
}
