package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0 B",
    "1023, 1023 B",
    "1024, 1.0 KiB",
    "3145984, 3.0 MiB",
    "9223372036854775807, 8.0 EiB"
  })
  void bytes(long bytes, String text) {
    assertEquals(text, Cells.bytes(bytes));
  }

  @ParameterizedTest
  @CsvSource({
    "40, 0.0 s",
    "119900, 119.9 s",
    "120000, 2 min",
    "7200000, 2 h",
    "604799000, 6 d 23 h"
  })
  void durations(long millis, String text) {
    assertEquals(text, Cells.duration(millis));
  }

  @ParameterizedTest
  @CsvSource({"reader-1, reader-1", "DataRegion[7], DataRegion[7]", "-, '\"-\"'", "a b, '\"a b\"'"})
  void namesAreQuotedOnlyIfTheyCouldMislead(String name, String text) {
    assertEquals(text, Cells.name(name));
  }
}
