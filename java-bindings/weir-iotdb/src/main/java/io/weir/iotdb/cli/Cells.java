package io.weir.iotdb.cli;

import io.weir.iotdb.support.Log;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Values as people read them. Null stays null. */
final class Cells {
  private static final Pattern PLAIN_NAME =
      Pattern.compile("[\\p{L}\\p{N}_`][\\p{L}\\p{N}_`.\\[\\]-]*");
  private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

  private Cells() {}

  /** Quoted, unless it cannot be mistaken for anything but one name. */
  static String name(String name) {
    return name == null || PLAIN_NAME.matcher(name).matches() ? name : Log.quote(name);
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** The first few cells, and how many more there are. */
  static String some(List<String> cells, int most) {
    int more = cells.size() - most;
    return more > 0
        ? String.join(" ", cells.subList(0, most)) + " and " + more + " more"
        : String.join(" ", cells);
  }

  static String bytes(Long bytes) {
    if (bytes == null) {
      return null;
    } else if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), BYTE_UNITS[power - 1]);
  }

  static String duration(Long millis) {
    if (millis == null) {
      return null;
    } else if (millis < TimeUnit.MINUTES.toMillis(2)) {
      return BigDecimal.valueOf(millis, 3).setScale(1, RoundingMode.HALF_UP) + " s";
    } else if (millis < TimeUnit.HOURS.toMillis(2)) {
      return TimeUnit.MILLISECONDS.toMinutes(millis) + " min";
    }
    long hours = TimeUnit.MILLISECONDS.toHours(millis);
    return hours < 48 ? hours + " h" : hours / 24 + " d " + hours % 24 + " h";
  }
}
