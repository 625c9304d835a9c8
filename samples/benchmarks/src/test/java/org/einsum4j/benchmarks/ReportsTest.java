package org.einsum4j.benchmarks;

import static com.google.common.truth.Truth.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class ReportsTest {
  private static final List<Row> ROWS =
      List.of(
          new Row(
              Workload.SQUARE,
              Map.of(Contender.EINSUM4J, 0.002, Contender.NUMPY, 0.04, Contender.PYTORCH, 0.016)),
          new Row(Workload.TRANSPOSE, Map.of(Contender.EINSUM4J, 0.5, Contender.NUMPY, 0.25)));

  @Test
  void theSpeedUpIsOverTheFasterPeerAndShowsLosses() {
    String table = WorkloadTable.of(ROWS);
    assertThat(table).contains("| einsum4j | NumPy | PyTorch | speed-up |");
    assertThat(table).contains("| 2 | 40 | 16 | 8 |");
    assertThat(table).contains("| 500 | 250 |  | 0.5 |");
    assertThat(table).contains("geometric mean is 2");
  }

  @Test
  void theChartIsWellFormedAndItsAxisHoldsEveryMark() throws Exception {
    String svg = WorkloadChart.of(ROWS, List.of("R&D <cpu>"));
    Document chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(svg)));
    List<String> texts = chart.getDocumentElement().getTextContent().lines().toList();
    assertThat(texts).containsAtLeast("1/2", "32", "ij->ji", "R&D <cpu>");
  }
}
