package org.einsum4j.gpucheck;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.einsum4j.Tensor;
import org.jspecify.annotations.Nullable;

/** A kernel, with an extent for each letter in the names of its parameters. */
record Problem(Method kernel, Map<Character, Integer> extents) {

  static List<Method> kernelsOf(Class<?> type) {
    return Arrays.stream(type.getMethods()).sorted(Comparator.comparing(Method::getName)).toList();
  }

  /** Takes extents as {@link Timed} has them. */
  static Problem of(Method kernel, String extents) {
    Map<Character, Integer> parsed = new TreeMap<>();
    for (String entry : extents.split(" ", -1)) {
      parsed.put(entry.charAt(0), Integer.valueOf(entry.substring(2)));
    }
    return new Problem(kernel, parsed);
  }

  static String axes(Parameter parameter) {
    return parameter.getName().replaceFirst("_.*", "");
  }

  static List<Parameter> tensorsOf(Method kernel) {
    return Arrays.stream(kernel.getParameters())
        .filter(parameter -> Tensor.class.isAssignableFrom(parameter.getType()))
        .toList();
  }

  int[] shape(Parameter tensor) {
    return axes(tensor)
        .chars()
        .map(axis -> extents.getOrDefault((char) axis, axis - '0'))
        .toArray();
  }

  double size(Parameter tensor) {
    return Arrays.stream(shape(tensor)).asDoubleStream().reduce(1, (a, b) -> a * b);
  }

  double terms() {
    return extents.values().stream().mapToDouble(extent -> extent).reduce(1, (a, b) -> a * b);
  }

  /** Calls the kernel on an instance of its type, and gives its result unless it is void. */
  @Nullable Tensor call(Object kernels, Object[] arguments) {
    try {
      return (Tensor) kernel.invoke(kernels, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  String extentsText() {
    return extents.entrySet().stream().map(Object::toString).collect(joining(" "));
  }

  @Override
  public String toString() {
    return kernel.getName() + " " + extentsText();
  }
}
