package io.weir.iotdb.ops.metrics;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * One line of Prometheus text as IoTDB writes it: {@code name{label="value",} number}. IoTDB
 * escapes nothing, so neither does this; see {@link Labels}.
 */
final class Sample {
  private static final String VALUE_BEGINS = "=\"";
  private static final String VALUE_ENDS = "\",";

  final String name;
  final Map<String, String> labels = new HashMap<>();
  final long value;

  /**
   * @throws IOException if the line has another form
   */
  Sample(String line) throws IOException {
    try {
      int open = line.indexOf('{');
      int end = open < 0 ? line.indexOf(' ') : line.lastIndexOf('}');
      name = line.substring(0, open < 0 ? end : open);
      if (open >= 0) {
        readLabels(line.substring(open + 1, end));
      }
      // A timestamp may follow.
      value = (long) Double.parseDouble(line.substring(end + 1).trim().split(" ", 2)[0]);
    } catch (IndexOutOfBoundsException | NumberFormatException e) {
      throw new IOException("a line is no Prometheus text: " + line, e);
    }
  }

  private void readLabels(String text) {
    String all = text.isEmpty() || text.endsWith(",") ? text : text + ",";
    for (int at = 0; at < all.length(); ) {
      int begin = all.indexOf(VALUE_BEGINS, at);
      int end = all.indexOf(VALUE_ENDS, begin + VALUE_BEGINS.length());
      labels.put(all.substring(at, begin), all.substring(begin + VALUE_BEGINS.length(), end));
      at = end + VALUE_ENDS.length();
    }
  }
}
