package io.weir.iotdb.backfill;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WalBudgetTest {
  private final WalBudget<String> budget = new WalBudget<>();

  /** Files of 10 bytes, from version 0 on. */
  private void add(String wal, int files, long firstNeeded) {
    budget.add(
        wal,
        LongStream.range(0, files)
            .mapToObj(version -> new WalFile(version, 10))
            .collect(Collectors.toList()),
        firstNeeded);
  }

  @Test
  void nothingGoesWithinTheLimit() {
    add("a", 5, 3);
    assertEquals(40, budget.usedPercent(50));
    assertEquals(emptyMap(), budget.cut(50));
  }

  @Test
  void filesThatNobodyIsOwedGoFirst() {
    add("backlog", 9, 0);
    add("caught up", 3, 2);
    assertEquals(singletonMap("caught up", 2L), budget.cut(100));
  }

  @Test
  void thenTheLargestBacklogPays() {
    add("forgotten", 9, 0);
    add("a little behind", 3, 1);
    assertEquals(100, budget.usedPercent(60));
    Map<String, Long> cuts = budget.cut(60);
    assertEquals(1L, cuts.get("a little behind"));
    assertEquals(5L, cuts.get("forgotten"));
  }

  @Test
  void aLimitOfNothingTakesEveryFile() {
    add("a", 2, 0);
    add("empty", 0, 0);
    assertEquals(singletonMap("a", 2L), budget.cut(0));
  }

  @Test
  void theDefaultIsAFifthOfTheThrottleOrOfTheDiskWithoutTheWal() {
    add("a", 10, 0);
    assertEquals(200, budget.defaultLimit(1_000, 5_000));
    assertEquals(100, budget.defaultLimit(1_000, 400));
  }
}
