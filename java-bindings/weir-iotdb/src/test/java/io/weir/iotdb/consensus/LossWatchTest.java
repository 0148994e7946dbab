package io.weir.iotdb.consensus;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What counts as lost in a Region whose WAL began at index 11 when its queue was bound. */
class LossWatchTest {
  private final List<String> losses = new ArrayList<>();
  private final LossWatch watch =
      new LossWatch(
          11, nodes(1, 2), (cause, entries) -> losses.add(cause + " " + entries.orElse(-1)));

  private static Set<Integer> nodes(Integer... ids) {
    return new HashSet<>(Arrays.asList(ids));
  }

  @Test
  void entriesThatLeftTheWalUnreadAreCountedOnce() {
    watch.skips(20, 100, 100, /* damaged= */ false);
    watch.skips(20, 100, 100, /* damaged= */ false);
    assertEquals(singletonList("RETENTION 80"), losses);
  }

  @Test
  void whatWasNeverOwedIsNoLoss() {
    watch.skips(1, 11, 11, /* damaged= */ false);
    watch.skips(20, 22, 11, /* damaged= */ false);
    watch.sought(500);
    watch.skips(1, 500, 500, /* damaged= */ false);
    assertEquals(emptyList(), losses);
  }

  @Test
  void anUnreadableFileIsALossEvenOfUnknownSize() {
    watch.unreadable(0);
    watch.unreadable(1);
    watch.unreadable(1);
    watch.skips(20, 60, 11, /* damaged= */ true);
    assertEquals(Arrays.asList("UNREADABLE -1", "UNREADABLE 40"), losses);
  }

  @Test
  void aNewReplicaLacksTheBacklogFromBeforeItJoined() {
    watch.look(nodes(1, 2, 3), 150);
    watch.look(nodes(1, 2, 3), 160);
    watch.handOver(OptionalInt.of(3), 160, 55);
    watch.handOver(OptionalInt.empty(), 160, 55);
    assertEquals(singletonList("MIGRATION 45"), losses);
  }

  @Test
  void anOldReplicaHasTheWholeBacklog() {
    watch.look(nodes(1, 2, 3), 150);
    watch.handOver(OptionalInt.of(2), 150, 50);
    assertEquals(emptyList(), losses);
  }

  @Test
  void soHasANewOneOnceTheOlderEntriesAreCommitted() {
    watch.look(nodes(1, 2, 3), 150);
    watch.handOver(OptionalInt.of(3), 240, 90);
    assertEquals(emptyList(), losses);
  }

  @Test
  void aLaterChangeOfLeaderStillCounts() {
    watch.look(nodes(1, 2, 3), 150);
    watch.handOver(OptionalInt.of(2), 150, 50);
    watch.handOver(OptionalInt.of(3), 170, 70);
    assertEquals(singletonList("MIGRATION 50"), losses);
  }
}
