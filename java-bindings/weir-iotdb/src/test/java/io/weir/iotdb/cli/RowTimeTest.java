package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.ops.mailbox.RefusedException;
import java.time.ZonedDateTime;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowTimeTest {
  /** 1772366400 seconds after 1970. */
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2026-03-01T20:00+08:00[Asia/Shanghai]");

  @ParameterizedTest
  @CsvSource({
    "2026-03-01T12:00:00Z, 1772366400000",
    "2026-03-01t12:00z, 1772366400000",
    "2026-03-01T13:00:00.250+01:00, 1772366400250",
    "2026-03-01 17:30:00 +0530, 1772366400000",
    "2026-03-01T07:00-05, 1772366400000",
    "2026-03-01 20:00, 1772366400000",
    "2026/03/01 20:00:00, 1772366400000",
    "2026.03.01T20:00:00, 1772366400000",
    "2026-03-01, 1772294400000",
    "2026-03-01T12:00:00.0001Z, 1772366400001",
    "1969-12-31T23:59:59.9985Z, -1",
    "' 1772366400000 ', 1772366400000",
    "0, 0",
    "-5, -5",
    "2h, 1772359200000",
    "-2h, 1772359200000",
    "2 Hours ago, 1772359200000",
    "1d, 1772280000000",
    "Beginning, -9223372036854775808"
  })
  void aTimeIsReadAsPeopleTypeIt(String typed, long ms) {
    assertEquals(ms, RowTime.parse(typed, NOW).in(TimeUnit.MILLISECONDS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "01/02/2026",
        "2026-02-30",
        "2026-03-01T25:00",
        "2026-03",
        "5 ago",
        "1.5",
        "99999999999999999999",
        "2026-03-01T12:00 CST",
        "2026-03-01T"
      })
  void whatIsNoTimeIsRefusedWithTheForms(String typed) {
    String message =
        assertThrows(RefusedException.class, () -> RowTime.parse(typed, NOW)).getMessage();
    assertTrue(message.contains("is no time") && message.contains("or beginning"), message);
  }

  @Test
  void aDateFollowsThePrecisionAndANumberDoesNot() {
    RowTime date = RowTime.parse("2026-03-01T12:00:00.000000007Z", NOW);
    assertEquals(1772366400000000007L, date.in(TimeUnit.NANOSECONDS));
    assertEquals(1772366400000001L, date.in(TimeUnit.MICROSECONDS));
    assertEquals(7, RowTime.parse("7", NOW).in(TimeUnit.NANOSECONDS));
    assertThrows(
        RefusedException.class, () -> RowTime.parse("2300-01-01", NOW).in(TimeUnit.NANOSECONDS));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1772366400 | 1970-01-21T20:19:26.4+08:00 (timestamp 1772366400 in milliseconds)",
        "2027-01-01 | 2027-01-01T00:00:00+08:00 (timestamp 1798732800000 in milliseconds, which is in the future)",
        "beginning | the beginning"
      })
  void aMistakenTimeShowsInWhatTheCommandSays(String typed, String said) {
    assertEquals(said, RowTime.parse(typed, NOW).describe(TimeUnit.MILLISECONDS));
  }
}
