package io.weir.iotdb.cli;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Aligned columns. A null cell shows as a dash, and a column of empty cells is left out. */
final class Table<T> {
  private static final Set<UnicodeScript> WIDE =
      EnumSet.of(
          UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);
  private static final int ASCII = 128;

  private final List<T> rows;
  private final List<StringBuilder> lines = new ArrayList<>();

  Table(List<T> rows) {
    this.rows = rows;
    while (lines.size() <= rows.size()) {
      lines.add(new StringBuilder());
    }
  }

  Table<T> left(String heading, Function<T, Object> cell) {
    return column(heading, cell, /* right= */ false);
  }

  Table<T> right(String heading, Function<T, Object> cell) {
    return column(heading, cell, /* right= */ true);
  }

  private Table<T> column(String heading, Function<T, Object> cell, boolean right) {
    List<String> cells = new ArrayList<>();
    rows.forEach(row -> cells.add(Objects.toString(cell.apply(row), "-")));
    if (!cells.stream().allMatch(String::isEmpty)) {
      cells.add(0, heading);
      int width = cells.stream().mapToInt(Table::width).max().orElse(0);
      for (int i = 0; i < cells.size(); i++) {
        String text = cells.get(i);
        StringBuilder line = lines.get(i).append(right ? "" : text);
        for (int pad = width(text); pad < width; pad++) {
          line.append(' ');
        }
        line.append(right ? text : "").append("  ");
      }
    }
    return this;
  }

  /** Chinese, Japanese and Korean characters take two columns. */
  private static int width(String text) {
    int width = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      width += point >= ASCII && WIDE.contains(UnicodeScript.of(point)) ? 2 : 1;
      at += Character.charCount(point);
    }
    return width;
  }

  /** Empty if there are no rows. */
  @Override
  public String toString() {
    return lines.stream().map(Table::withoutTrailingSpaces).collect(Collectors.joining("\n"));
  }

  private static String withoutTrailingSpaces(StringBuilder line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == ' ') {
      end--;
    }
    return line.substring(0, end);
  }
}
