package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The parts of a host's backlog reach Weir, each in its place. */
class LagTest {
  private final TestNode node = new TestNode(1, "");
  private final MemoryQueue queue = node.bind("t", "r1");

  @AfterEach
  void close() {
    node.close();
  }

  private OptionalLong lag() {
    return node.status("t", "r1").lag();
  }

  @Test
  void everyPartCountsAndTheLagGrowsWithoutAPoll() {
    for (int held = 0; held < 3; held++) {
      queue.write("d");
    }
    node.poll("a");
    queue.write("d");
    queue.write("d");
    queue.lingering = 1;
    queue.buffered = 20;
    queue.pending = 100;
    assertEquals(OptionalLong.of(126), lag());
    queue.walIndex = 300_000;
    assertEquals(OptionalLong.of(300_026), lag());
  }

  @Test
  void anEventCountsUntilTheHostHasTakenItsCommit() {
    Client client = new Client(node, "a");
    queue.write("d");
    queue.refusesCommits = true;
    client.consume();
    assertEquals(OptionalLong.of(1), lag());

    queue.refusesCommits = false;
    node.pass(1000);
    assertEquals(OptionalLong.of(0), lag());
  }

  @Test
  void aTopicsLagIsThatOfAllRegionsLedHere() {
    queue.walIndex = 30_000;
    node.bind("t", "r2").walIndex = 1;
    node.bind("t", "r3").pending = 4096;
    node.announce("r3", 2);
    assertEquals(OptionalLong.of(30_001), node.group().broker().lag("t"));
    assertEquals(OptionalLong.of(0), node.status("t", "r3").lag());
  }

  @Test
  void aDormantQueuesLagIsUnknown() {
    queue.dormant = true;
    queue.walIndex = 30_000;
    assertEquals(OptionalLong.empty(), lag());
    assertEquals(OptionalLong.empty(), node.group().broker().lag("t"));
    node.poll("a");
    assertEquals(OptionalLong.of(30_000), lag());
  }

  @Test
  void aDormantQueueIsNotCaughtUpBeforeItKnowsItsLeader() {
    node.announce("r1", 2);
    queue.dormant = true;
    queue.knowsLeader = false;
    assertEquals(OptionalLong.empty(), lag());
    queue.knowsLeader = true;
    assertEquals(OptionalLong.of(0), lag());
  }

  @Test
  void theRegionWithTheLongerWalGoesFirst() {
    List<Row> shorter = queue.write("d");
    MemoryQueue behind = node.bind("t", "r2");
    behind.walIndex = 5000;
    List<Row> longer = behind.write("d");
    node.pass(1000);
    assertEquals(Fixture.all(longer, shorter), new Client(node, "a").consume());
  }

  @Test
  void aDormantQueueFindsItsLagThoughNobodyPolls() {
    queue.dormant = true;
    queue.walIndex = 30_000;
    node.topics.tend();
    assertEquals(OptionalLong.of(30_000), lag());
  }

  @Test
  void aFollowerStaysDormant() {
    MemoryQueue follower = node.bind("t", "r2");
    node.announce("r2", 2);
    follower.dormant = true;
    queue.dormant = true;
    node.topics.tend();
    assertEquals(Arrays.asList(false, true), Arrays.asList(queue.dormant, follower.dormant));
  }
}
