package io.weir.iotdb.ops.metrics;

import java.io.IOException;

/**
 * One line of Prometheus text as IoTDB writes it: {@code name{label="value",} number}. IoTDB
 * escapes nothing, so neither does this; see {@link Labels}.
 */
final class Sample {
  private static final String VALUE_BEGINS = "=\"";
  private static final String VALUE_ENDS = "\",";

  final String name;
  final long value;
  private final String line;

  /** All of them, as they are written. A large node has so many lines that few are taken apart. */
  final String labels;

  /**
   * @throws IOException if the line has another form
   */
  Sample(String line) throws IOException {
    this.line = line;
    try {
      int open = line.indexOf('{');
      int end = open < 0 ? line.indexOf(' ') : line.lastIndexOf('}');
      name = line.substring(0, open < 0 ? end : open);
      labels = open < 0 ? "" : line.substring(open + 1, end);
      String rest = line.substring(end + 1).trim();
      // A timestamp may follow.
      int space = rest.indexOf(' ');
      value = (long) Double.parseDouble(space < 0 ? rest : rest.substring(0, space));
    } catch (IndexOutOfBoundsException | NumberFormatException e) {
      throw new IOException("a line is no Prometheus text: " + line, e);
    }
  }

  /** The name that a label gives, or else the empty one. */
  String label(String wanted) throws IOException {
    String all = labels.isEmpty() || labels.endsWith(",") ? labels : labels + ",";
    for (int at = 0; at < all.length(); ) {
      int begin = all.indexOf(VALUE_BEGINS, at);
      int end = all.indexOf(VALUE_ENDS, begin + VALUE_BEGINS.length());
      if (begin < 0 || end < 0) {
        throw new IOException("a line is no Prometheus text: " + line);
      } else if (begin - at == wanted.length() && all.startsWith(wanted, at)) {
        return Labels.decode(all.substring(begin + VALUE_BEGINS.length(), end));
      }
      at = end + VALUE_ENDS.length();
    }
    return "";
  }
}
