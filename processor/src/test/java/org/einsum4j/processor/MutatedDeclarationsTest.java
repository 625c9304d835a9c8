package org.einsum4j.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static com.google.testing.compile.Compiler.javac;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;

/** A damaged declaration gets an error in the user's own file, or a class that compiles. */
class MutatedDeclarationsTest {
  /** Raise it to search for longer. */
  private static final int MUTATIONS = Integer.getInteger("mutations", 200);

  private static final List<String> VALID =
      List.of(
          "@Einsum(value = \"ij,jk->ik\", sizes = \"k=2\") float[][] f(float[][] a, FloatTensor b);",
          "@Einsum(\"...i,i->...\") void f(DoubleTensor a, int[] b, @Out @Addend DoubleTensor y);",
          "@Einsum(value = \"(ij)->jik\", sizes = \"i=2,k=3\") ByteTensor f(ByteTensor a);",
          "@Einsum(\"ii,->\") double f(@Unsigned ByteTensor a, double b, @Scale double s);",
          "@Einsum(value = \"(i,ij),j\", semiring = Semiring.MAX_PLUS) float f(FloatTensor a, FloatTensor b, float[] c);",
          "@Einsum(\"ij,->i\") ComplexDoubleTensor f(FloatTensor a, @Conjugate Complex b);"
              + " @Gradient(of = \"f\", wrt = \"a\") DoubleTensor g(FloatTensor a, Complex b, ComplexDoubleTensor d);");

  /** A kind of word, and what may stand in its place, between bars. The Java stays well-formed. */
  private record Swap(String pattern, String choices) {}

  private static final List<Swap> SWAPS =
      List.of(
          new Swap(
              "\\b(\\w+Tensor|Complex|float|double|int)\\b(\\[])*",
              "float|double|long|byte|Complex|float[]|short[]|double[][]|long[][][]|String|FloatTensor"
                  + "|DoubleTensor|ShortTensor|LongTensor|ComplexFloatTensor|ComplexDoubleTensor"),
          new Swap(
              "(?<=[fg]\\(|, )(@\\w+ )*(?=[\\w\\[\\]]+ \\w[,)])",
              "|@Out |@Addend |@Out @Addend |@Scale |@AddendScale |@Conjugate |@Unsigned "),
          new Swap("([ijk]|\\.\\.\\.)(?=[ijk.,()>-]*\"[,)])", "|i|j|z|ii|...|(ij)|,"),
          new Swap("(?<==)\\d", "0|1|17|46340|2147483647"));

  @Test
  void noMutationCrashesTheProcessorOrBreaksItsOutput() {
    Random random = new Random(1);
    Set<String> distinct = new LinkedHashSet<>();
    while (distinct.size() < MUTATIONS) {
      String once = mutated(VALID.get(random.nextInt(VALID.size())), random);
      distinct.add(random.nextBoolean() ? once : mutated(once, random));
    }
    List<String> bodies = List.copyOf(distinct);
    List<JavaFileObject> sources =
        IntStream.range(0, MUTATIONS)
            .mapToObj(
                n ->
                    JavaFileObjects.forSourceString(
                        "K" + n,
                        "import org.einsum4j.*; interface K" + n + " { " + bodies.get(n) + " }"))
            .toList();

    List<JavaFileObject> accepted = new ArrayList<>(sources);
    compile(sources, "-proc:only").errors().forEach(error -> accepted.remove(error.getSource()));
    assertThat(accepted.size()).isGreaterThan(MUTATIONS / 10);
    assertThat(accepted.size()).isLessThan(MUTATIONS * 9 / 10);
    assertThat(compile(accepted, "-Xlint:all,-processing")).succeededWithoutWarnings();
  }

  private static String mutated(String declaration, Random random) {
    Swap swap = SWAPS.get(random.nextInt(SWAPS.size()));
    List<MatchResult> places =
        Pattern.compile(swap.pattern()).matcher(declaration).results().toList();
    if (places.isEmpty()) {
      return declaration;
    }
    MatchResult place = places.get(random.nextInt(places.size()));
    String[] choices = swap.choices().split("\\|", -1);
    return declaration.substring(0, place.start())
        + choices[random.nextInt(choices.length)]
        + declaration.substring(place.end());
  }

  private static Compilation compile(List<JavaFileObject> sources, String option) {
    return javac()
        .withProcessors(new EinsumProcessor())
        .withOptions(option, "-Xmaxerrs", "1000000")
        .compile(sources);
  }
}
