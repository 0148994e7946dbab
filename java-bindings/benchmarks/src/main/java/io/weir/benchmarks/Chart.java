package io.weir.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws the rows of {@code bench.json} as pairs of bars on a logarithmic scale. */
final class Chart {
  private static final int LEFT = 270;
  private static final int TOP = 44;
  private static final int ROW = 42;
  private static final int DECADE = 52;
  private static final int DECADES = 9;
  private static final String WEIR = "#1565c0";
  private static final String PEER = "#9e9e9e";

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String of(List<Row> rows) {
    return new Chart().draw(rows);
  }

  private String draw(List<Row> rows) {
    int bottom = TOP + rows.size() * ROW;
    svg.append(
        String.format(
            Locale.ROOT,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n",
            LEFT + DECADES * DECADE + 60,
            bottom + 26));
    svg.append("<rect width='100%' height='100%' fill='white'/>\n");
    text(
        12,
        22,
        "start",
        "black",
        "Time for one operation, on a logarithmic scale. Shorter is better.");
    text(LEFT + 380, 22, "start", WEIR, "■ Weir");
    text(LEFT + 440, 22, "start", "#616161", "■ peer");
    for (int decade = 0; decade <= DECADES; decade += 3) {
      box(LEFT + decade * DECADE, TOP - 6, 1, bottom - TOP + 6, "#e0e0e0");
      text(
          LEFT + decade * DECADE,
          bottom + 16,
          "middle",
          "#616161",
          List.of("1 ns", "1 µs", "1 ms", "1 s").get(decade / 3));
    }
    int y = TOP;
    for (Row row : rows) {
      text(LEFT - 10, y + 11, "end", "black", row.name() + ": ratio " + Row.number(row.ratio()));
      text(LEFT - 10, y + 26, "end", "#616161", row.peer());
      bar(y, row.weirNanos(), WEIR);
      bar(y + 15, row.peerNanos(), PEER);
      y += ROW;
    }
    return svg.append("</svg>\n").toString();
  }

  private void bar(int y, double nanos, String colour) {
    int width = (int) Math.round(Math.log10(nanos) * DECADE);
    box(LEFT, y, width, 13, colour);
    text(LEFT + width + 5, y + 11, "start", "black", Row.time(nanos));
  }

  private void box(int x, int y, int width, int height, String colour) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>%n",
            x,
            y,
            width,
            height,
            colour));
  }

  private void text(int x, int y, String anchor, String colour, String text) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<text x='%d' y='%d' text-anchor='%s' fill='%s'>%s</text>%n",
            x,
            y,
            anchor,
            colour,
            text));
  }
}
