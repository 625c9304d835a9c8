package org.einsum4j.internal.notation;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.einsum4j.Equation;
import org.einsum4j.ShapeException;
import org.junit.jupiter.api.Test;

/** Damaged equations give a result or the documented error, and nothing else. */
class MutatedEquationsTest {
  private static final int MUTATIONS = 100_000;

  private static final List<String> VALID =
      List.of(
          "ij,jk->ik",
          "...qd,...kd->...qk",
          "i...i,,j",
          "i->iij",
          "bn(hd),d->bhnd",
          "((ij,jk),kl),l(mn),n->im",
          "αβ,βγ",
          "batch seq (head dim), dim -> batch head seq",
          "(row k1, k1 k2), k2 ... -> ... row");

  /** The syntax itself, its look-alikes, and text that has broken other tools. */
  private static final List<String> PIECES =
      List.of(
          "i", "j", "Z", " ", ",", "(", ")", "...", "->", ".", "-", ">", "1", "_", "\n", "\r", "\0",
          "é", "\u0301", "𝑖", "\ud835", "\udc56", "\ufeff", "→", "%s", "$L", "*/", "\\");

  @Test
  void eachMutationParsesOrIsExplained() {
    Random random = new Random(1);
    int accepted = 0;
    for (int n = 0; n < MUTATIONS; n++) {
      String text = mutated(VALID.get(n % VALID.size()), random);
      boolean named = random.nextBoolean();
      Equation equation;
      try {
        equation = parse(text, named);
      } catch (IllegalArgumentException refusal) {
        assertWithMessage(text).that(refusal.getMessage()).matches(".+\\.\n  .*\n +\\^");
        continue;
      }
      accepted++;
      assertWithMessage(text).that(parse(equation.toString(), named)).isEqualTo(equation);
      checkShapes(equation, Notation.parse(text, named), random);
    }
    assertThat(accepted).isGreaterThan(MUTATIONS / 10);
    assertThat(accepted).isLessThan(MUTATIONS * 9 / 10);
  }

  private static Equation parse(String text, boolean named) {
    return named ? Equation.parseNamed(text) : Equation.parse(text);
  }

  private static String mutated(String valid, Random random) {
    StringBuilder text = new StringBuilder(valid);
    for (int edit = random.nextInt(3); edit >= 0; edit--) {
      int start = random.nextInt(text.length() + 1);
      int end = Math.min(text.length(), start + random.nextInt(4));
      String piece = PIECES.get(random.nextInt(PIECES.size()));
      switch (random.nextInt(4)) {
        case 0 -> text.delete(start, end);
        case 1 -> text.insert(start, piece);
        case 2 -> text.replace(start, end, piece);
        default -> text.insert(start, text.substring(start, end).repeat(1 << random.nextInt(7)));
      }
    }
    return text.toString();
  }

  /** With one extent throughout and no ellipsis axes, the result's rank is known beforehand. */
  private static void checkShapes(Equation equation, Notation notation, Random random) {
    int extent = random.nextInt(3);
    int[][] shapes = new int[notation.inputs().size()][];
    for (int n = 0; n < shapes.length; n++) {
      shapes[n] = new int[notation.inputs().get(n).fixedRank()];
      Arrays.fill(shapes[n], extent);
    }
    try {
      assertThat(equation.outputShape(shapes)).hasLength(notation.output().fixedRank());
    } catch (ShapeException refusal) {
      assertThat(refusal).hasMessageThat().isNotEmpty();
    }
  }
}
