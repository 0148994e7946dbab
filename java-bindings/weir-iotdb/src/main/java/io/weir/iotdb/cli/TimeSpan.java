package io.weir.iotdb.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time on the command line, which runs without the native library. */
final class TimeSpan {
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,9}) ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|)");

  private TimeSpan() {}

  /** A bare number is in seconds. Empty if the text is no time. */
  static Optional<Duration> parse(String text) {
    Matcher time = TIME.matcher(text.trim().toLowerCase(Locale.ROOT));
    return time.matches()
        ? Optional.of(of(Long.parseLong(time.group(1)), time.group(2)))
        : Optional.empty();
  }

  private static Duration of(long amount, String unit) {
    if (unit.equals("ms")) {
      return Duration.ofMillis(amount);
    } else if (unit.startsWith("m")) {
      return Duration.ofMinutes(amount);
    } else if (unit.startsWith("h")) {
      return Duration.ofHours(amount);
    }
    return unit.startsWith("d") ? Duration.ofDays(amount) : Duration.ofSeconds(amount);
  }
}
