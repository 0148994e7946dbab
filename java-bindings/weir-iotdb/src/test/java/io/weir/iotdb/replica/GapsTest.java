package io.weir.iotdb.replica;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class GapsTest {
  private static final int NODE = 3;
  private static final long STORED = 10;

  private final Sendings sendings = new Sendings();
  private final Gaps gaps = new Gaps(sendings);

  private void apply(long... numbers) {
    for (long number : numbers) {
      gaps.applies(NODE, number, () -> STORED);
      gaps.applied(NODE, number);
    }
  }

  @Test
  void entriesThatFollowTheFilesOrRepeatLeaveNoGap() {
    apply(9, 10, 11, 12, 11);
    assertEquals(emptyMap(), gaps.firstMissing());
  }

  @Test
  void theFirstEntryAfterARestartCanOvertake() {
    apply(13);
    assertEquals(singletonMap(NODE, 11L), gaps.firstMissing());
  }

  @Test
  void anEntryIsMissingUntilItIsInTheFiles() {
    apply(12);
    gaps.applies(NODE, 11, () -> STORED);
    assertEquals(singletonMap(NODE, 11L), gaps.firstMissing());
  }

  @Test
  void aSpanHasTheGapsAfterTheProgress() {
    apply(13, 15, 18);
    assertEquals(11, gaps.after(NODE, 5).get().first);
    assertEquals(12, gaps.after(NODE, 11).get().first);
    assertEquals(14, gaps.after(NODE, 12).get().first);
    assertEquals(17, gaps.after(NODE, 12).get().last);
    assertFalse(gaps.after(NODE, 17).isPresent());
    assertFalse(gaps.after(NODE + 1, 0).isPresent());
  }

  @Test
  void aRefusedEntryIsMissingUntilItComesAgain() {
    apply(11);
    gaps.refused(NODE, 11);
    apply(12);
    assertEquals(singletonMap(NODE, 11L), gaps.firstMissing());
    apply(11);
    assertEquals(emptyMap(), gaps.firstMissing());
  }

  @Test
  void aRefusalLeavesTheRestOfItsGapMissing() {
    apply(14);
    gaps.applies(NODE, 11, () -> STORED);
    gaps.refused(NODE, 11);
    apply(11);
    assertEquals(singletonMap(NODE, 12L), gaps.firstMissing());
  }

  @Test
  void aNumberThatWillNeverComeIsForgotten() {
    apply(12, 14);
    sendings.arrives(NODE, 12, 2);
    sendings.arrives(NODE, 14, 2);
    assertEquals(singletonMap(NODE, 13L), gaps.firstMissing());
  }

  @Test
  void inAnyOrderItNamesTheLowestEntryThatWasOvertaken() {
    Random random = new Random(1);
    List<Long> numbers = new ArrayList<>();
    for (long number = STORED + 1; number <= STORED + 200; number++) {
      numbers.add(number);
    }
    TreeSet<Long> owed = new TreeSet<>(numbers);
    Collections.shuffle(numbers, random);
    long highest = 0;
    for (long number : numbers) {
      apply(number);
      owed.remove(number);
      highest = Math.max(highest, number);
      assertEquals(
          owed.headSet(highest).isEmpty() ? null : owed.first(), gaps.firstMissing().get(NODE));
    }
  }
}
