package org.einsum4j;

import static com.google.common.truth.Truth.assertThat;
import static org.einsum4j.Refusals.misshapen;
import static org.einsum4j.Refusals.refused;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EquationTest {
  private static int[] numbers(String text) {
    return Arrays.stream(text.split("[ x]"))
        .filter(word -> !word.equals("()"))
        .mapToInt(Integer::parseInt)
        .toArray();
  }

  private static int[] outputShape(String equation, String shapes) {
    return Equation.parse(equation)
        .outputShape(
            Arrays.stream(shapes.split(" ")).map(EquationTest::numbers).toArray(int[][]::new));
  }

  @Test
  void anEquationIsANormalisedValue() {
    Equation equation = Equation.parse("ij, jk");
    assertThat(equation.toString()).isEqualTo("ij,jk->ik");
    assertThat(equation).isEqualTo(Equation.parse("ij,jk -> ik"));
    assertThat(equation.hashCode()).isEqualTo(Equation.parse("ij,jk -> ik").hashCode());
    assertThat(equation).isNotEqualTo(Equation.parse("ij,jk->ki"));
    refused(IllegalArgumentException.class, "^", () -> Equation.parse("ij->j->i"));
  }

  @Test
  void labelsAreListed() {
    Equation equation = Equation.parseNamed("... (head dim), dim -> head ...");
    assertThat(equation.inputs())
        .containsExactly(List.of("...", "head", "dim"), List.of("dim"))
        .inOrder();
    assertThat(equation.output()).containsExactly("head", "...").inOrder();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ij,jk->ik        | 2x3 3x4       | 2x4
          i,i              | 5 5           | ()
          ,i               | () 0          | 0
          ij,ij->ij        | 1x3 2x1       | 2x3
          ...ij,...jk      | 7x1x2x3 5x3x4 | 7x5x2x4
          ...i->i          | 4x5x6         | 6
          i->ii            | 3             | 3x3
          b(hd),d->h(bd)   | 2x12 4        | 3x8
          """)
  void shapesAreInferred(String equation, String shapes, String expected) {
    assertThat(outputShape(equation, shapes)).isEqualTo(numbers(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ij,jk->ik | 2x3 4x5     | 'j' is 3
          ij,jk->ik | 2x3         | number of shapes is 1
          ij->i     | 2x3x4       | has rank 3
          ii->i     | 0x3         | diagonal
          i->ij     | 3           | 'j' has no extent
          ij->i     | 2x-1        | negative
          i,j       | 50000 50000 | limit
          """)
  void shapesThatACallWouldRefuseAreRefused(String equation, String shapes, String cause) {
    misshapen(cause, () -> outputShape(equation, shapes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nhwc,cd->nhwd       | 4 2   | nchw,cd->ndhw       | +- +
          nhwc->nc            | 4     | nchw->nc            | + -
          nc,hw->nhwc         | 2 2   | nc,hw->nchw         | -- +
          ndhwc->ndhwc        | 5     | ncdhw->ncdhw        | + +
          bij,bjk->bik        | 3 3   | bij,bjk->bik        | -- -
          n...c,c->n...       | 5 1   | nc...,c->n...       | +- -
          n...c->n...c        | 3     | n...c->n...c        | - -
          ...hwc->...hwc      | 4     | ...chw->...chw      | + +
          ...wc->...wc        | 4     | ...wc->...wc        | - -
          ...nhwc->nhwc       | 4     | ...nhwc->nchw       | - +
          nhw...->nhw...      | 4     | n...hw->n...hw      | + +
          ...hwc,...hwc->...hwc | 4 5 | ...chw,...hwc->...hwc | +- -
          (nhw(gc),g),c->nhw  | 4 1 1 | (n(gc)hw,g),c->nhw  | +-- -
          """)
  void channelsMoveToTheFront(String equation, String ranks, String expected, String moved) {
    Equation.ChannelsFirst rewrite = Equation.parse(equation).channelsFirst(numbers(ranks));
    assertThat(rewrite.equation().toString()).isEqualTo(expected);
    for (int input = 0; input < numbers(ranks).length; input++) {
      assertThat(rewrite.inputPermuted(input)).isEqualTo(moved.charAt(input) == '+');
    }
    assertThat(rewrite.outputPermuted()).isEqualTo(moved.endsWith("+"));
  }

  @Test
  void ranksMustFitTheSubscripts() {
    Equation equation = Equation.parse("nhwc,...c");
    misshapen("number of ranks is 1", () -> equation.channelsFirst(4));
    misshapen("operand 0 has rank 5", () -> equation.channelsFirst(5, 1));
    misshapen("needs 1 to 64", () -> equation.channelsFirst(4, 0));
  }
}
