package io.weir.iotdb.ops.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;

/**
 * Names as the values of labels. IoTDB's reporters escape nothing, and each has other special
 * characters.
 */
public final class Labels {
  private Labels() {}

  public static String encode(String name) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < name.length(); at = name.offsetByCodePoints(at, 1)) {
      int c = name.codePointAt(at);
      if (Character.isLetterOrDigit(c) || "_-.[]".indexOf(c) >= 0) {
        text.appendCodePoint(c);
      } else {
        for (byte part : new String(Character.toChars(c)).getBytes(UTF_8)) {
          text.append(String.format("%%%02X", part));
        }
      }
    }
    return text.toString();
  }

  @SuppressWarnings("JdkObsolete") // Java 8 takes only a charset's name.
  static String decode(String label) throws UnsupportedEncodingException {
    return URLDecoder.decode(label, UTF_8.name());
  }
}
