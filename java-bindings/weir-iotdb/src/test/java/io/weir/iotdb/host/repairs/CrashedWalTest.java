package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Node 1 recovered a WAL file at time 1000. Its entries come again unless they are surely
 * committed.
 */
class CrashedWalTest {
  @ParameterizedTest
  @CsvSource({
    "true, 1001, 0, 0, true",
    "true, 1000, 0, 0, false",
    "true, 999, 2000, 2000, false",
    "true, 0, 2000, 2000, false",
    "false, 999, 1001, 0, true",
    "false, 0, 1001, 1001, true",
    "false, 2000, 1001, 999, false",
    "false, 2000, 0, 0, false"
  })
  void onlyItsPossibleWritersCanOvertakeAnEntry(
      boolean local, long own, long second, long third, boolean overtaken) {
    Map<Integer, Long> committedMs = new HashMap<>();
    committedMs.put(1, own);
    committedMs.put(2, second);
    committedMs.put(3, third);
    committedMs.values().removeIf(ms -> ms == 0);
    assertEquals(overtaken, CrashedWal.isOvertaken(1, local, 1000, committedMs));
  }
}
