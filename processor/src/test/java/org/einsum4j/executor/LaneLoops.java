package org.einsum4j.executor;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives each formula its own copy of the class {@link LaneLoop}. The JIT then sees one formula in
 * each loop and inlines it, where a shared loop would make a virtual call for every lane.
 */
final class LaneLoops {
  private static final Map<Class<?>, Constructor<?>> COPIES = new ConcurrentHashMap<>();

  private LaneLoops() {}

  static Action of(Formula formula, int result, int[] sources) {
    try {
      Constructor<?> copy = COPIES.computeIfAbsent(formula.getClass(), unused -> copy());
      return (Action) copy.newInstance(formula, result, sources);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Constructor<?> copy() {
    try (InputStream bytes = LaneLoop.class.getResourceAsStream("LaneLoop.class")) {
      Class<?> copy =
          MethodHandles.lookup().defineHiddenClass(bytes.readAllBytes(), true).lookupClass();
      return copy.getDeclaredConstructors()[0];
    } catch (IOException | IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
