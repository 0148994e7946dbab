package io.weir.testbed;

import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Findings.Finding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Findings as a Markdown table, with one column for each side that was run. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  Table(List<Side> sides) {
    List<String> head = new ArrayList<>(List.of("Work", "Measured"));
    sides.forEach(side -> head.add(side == Side.STOCK ? "Stock" : "With Weir"));
    rows.add(head);
  }

  void add(String work, List<Findings> sides) {
    List<String> labels =
        sides.stream().flatMap(side -> side.all().stream()).map(Finding::label).distinct().toList();
    for (String label : labels) {
      List<String> row = new ArrayList<>(List.of(label.equals(labels.get(0)) ? work : "", label));
      for (Findings side : sides) {
        row.add(
            side.all().stream()
                .filter(finding -> finding.label().equals(label))
                .map(finding -> finding.value() + (finding.kept() ? "" : " (!)"))
                .findFirst()
                .orElse("-"));
      }
      rows.add(row);
    }
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(row -> Arrays.setAll(widths, at -> Math.max(widths[at], row.get(at).length())));
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      for (int at = 0; at < widths.length; at++) {
        text.append("| ")
            .append(line.get(at))
            .append(" ".repeat(widths[at] - line.get(at).length() + 1));
      }
      text.append("|\n");
    }
    return text.toString();
  }
}
