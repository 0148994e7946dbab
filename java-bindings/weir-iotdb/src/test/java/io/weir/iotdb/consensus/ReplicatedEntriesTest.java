package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Writes that reach a leader through another node. */
class ReplicatedEntriesTest {
  private final MemoryQueue queue = new MemoryQueue("r");
  private final RegionFeed feed = new RegionFeed(queue, new Waker(queue, "r", () -> 0));

  private int walReadsAfterALook() {
    feed.readReplicatedEntries();
    return queue.walReads.get();
  }

  @Test
  void aLeaderReadsItsWalOnceForEachArrival() {
    assertEquals(0, walReadsAfterALook());
    queue.replicated = 3;
    assertEquals(1, walReadsAfterALook());
    assertEquals(1, walReadsAfterALook());
    queue.replicated = 4;
    assertEquals(2, walReadsAfterALook());
  }

  @Test
  void aFollowerReadsThemOnceItLeadsAndHasFoundItsPlace() {
    queue.replicated = 3;
    queue.leader = false;
    assertEquals(0, walReadsAfterALook());
    queue.leader = true;
    queue.dormant = true;
    assertEquals(0, walReadsAfterALook());
    queue.dormant = false;
    assertEquals(1, walReadsAfterALook());
  }
}
