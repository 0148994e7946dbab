package io.weir.iotdb.cli;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;

import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.support.Log;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A row's timestamp as people type it. Only the DataNode knows the database's precision. */
final class RowTime {
  static final String FORMS =
      "2026-03-01, 2026-03-01T08:00:00 (this machine's zone), 2026-03-01T08:00:00+08:00,"
          + " a number in the database's precision, 2h (ago), or beginning";

  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][XX][X]")
          .optionalEnd()
          .parseDefaulting(HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final ZonedDateTime now;

  /** One of the two is null. */
  private final Long timestamp;

  private final Instant instant;

  private RowTime(ZonedDateTime now, Long timestamp, Instant instant) {
    this.now = now;
    this.timestamp = timestamp;
    this.instant = instant;
  }

  /** A time without a zone is in that of {@code now}. */
  static RowTime parse(String typed, ZonedDateTime now) {
    String text = typed.trim().toLowerCase(Locale.ROOT);
    try {
      if (text.equals("beginning")) {
        return new RowTime(now, Long.MIN_VALUE, null);
      } else if (text.matches("-?\\d+")) {
        return new RowTime(now, Long.parseLong(text), null);
      }
      // "5 ago" has no unit.
      Optional<Duration> ago = TimeSpan.parse(text.replaceFirst("^-|(?<=[a-z]) ago$", ""));
      return new RowTime(
          now, null, ago.isPresent() ? now.toInstant().minus(ago.get()) : instant(text, now));
    } catch (DateTimeException | NumberFormatException e) {
      throw new RefusedException(
          "--from " + Log.quote(typed) + " is no time. Give one such as " + FORMS + ".");
    }
  }

  private static Instant instant(String text, ZonedDateTime now) {
    // IoTDB's SQL also takes 2026/03/01 and 2026.03.01.
    String iso = text.replaceFirst("^(\\d{4})[/.](\\d\\d)[/.]", "$1-$2-");
    TemporalAccessor time = ISO.parse(iso);
    ZoneId zone = time.query(TemporalQueries.zone());
    return LocalDateTime.from(time).atZone(zone == null ? now.getZone() : zone).toInstant();
  }

  /** The first timestamp that is not before this time. */
  long in(TimeUnit precision) {
    if (timestamp != null) {
      return timestamp;
    }
    try {
      return BigDecimal.valueOf(instant.getEpochSecond())
          .add(BigDecimal.valueOf(instant.getNano(), 9))
          .multiply(BigDecimal.valueOf(precision.convert(1, TimeUnit.SECONDS)))
          .setScale(0, RoundingMode.CEILING)
          .longValueExact();
    } catch (ArithmeticException e) {
      throw new RefusedException(
          "--from " + instant + " is beyond what a timestamp in " + word(precision) + " can hold.");
    }
  }

  /** As a date and as a number, so that a wrong zone or precision shows. */
  String describe(TimeUnit precision) {
    long number = in(precision);
    if (number == Long.MIN_VALUE) {
      return "the beginning";
    }
    long perSecond = precision.convert(1, TimeUnit.SECONDS);
    Instant at = Instant.ofEpochSecond(number / perSecond, precision.toNanos(number % perSecond));
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(at.atZone(now.getZone()))
        + " (timestamp "
        + number
        + " in "
        + word(precision)
        + (at.isAfter(now.toInstant()) ? ", which is in the future)" : ")");
  }

  private static String word(TimeUnit precision) {
    return precision.name().toLowerCase(Locale.ROOT);
  }
}
