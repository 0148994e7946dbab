package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.KIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.store.PageStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where rows wait for their commit, and how many may. */
class RoomTest extends Fixture {
  private static final int SMALL_HEAP = 8 << 20;

  @TempDir Path folder;

  private String spilling(int memoryMb) {
    return "response-target-ms=off,replay-memory-mb=" + memoryMb + ",spill-dir=" + folder;
  }

  @Test
  void aBacklogStaysInTheHostUntilAConsumerNeedsIt() {
    start("");
    for (int write = 0; write < 100; write++) {
      queue.write("d", 1, 100 * KIB);
    }
    ann.poll();
    assertTrue(queue.readyEvents() >= 89, () -> queue.readyEvents() + " are left");
  }

  @Test
  void aConsumerThatNeverCommitsFillsHalfAndStarvesNoOtherRegion() {
    start(new TestNode(1, "", SMALL_HEAP));
    for (int write = 0; write < 1000; write++) {
      queue.write("d");
      ann.poll();
    }
    assertEquals(0.5, node.room.used(), 0.01);
    assertTrue(queue.readyEvents() > 0);
    assertEquals(node.bind("t", "r2").write("d"), ann.consume());

    node.group().consumers().leave("ann");
    assertEquals(queue.rows, bob.drain());
    assertAllCommitted();
  }

  @Test
  void manyRegionsStayWithinTheWholeAndEachCanGoOn() {
    start(new TestNode(1, "response-target-ms=off", SMALL_HEAP));
    List<MemoryQueue> queues = new ArrayList<>();
    for (int region = 0; region < 20; region++) {
      queues.add(node.bind("t", "more" + region));
    }
    for (int write = 0; write < 100; write++) {
      queues.forEach(one -> one.write("d"));
      ann.poll();
    }
    assertEquals(1, node.room.used(), 0.01);
    assertEquals(queue.write("d"), ann.consume());
  }

  @Test
  void rowsPastTheMemoryComeFromDisk() {
    start(spilling(1));
    List<Row> rows = queue.write("d", 300, 10 * KIB);
    ann.poll();
    assertTrue(node.store.diskBytes() > 0);
    node.group().consumers().leave("ann");
    assertEquals(rows, bob.drain());
    assertAllCommitted();
  }

  @Test
  void aFileThatOneStuckRowKeepsOpenCountsWhole() {
    start(spilling(0));
    queue.write("stuck");
    ann.poll();
    double ofOneRow = node.room.used();
    for (int write = 0; write < 20; write++) {
      assertEquals(queue.write("d", 1, 500 * KIB), ann.consume());
    }
    assertTrue(node.store.diskBytes() > 20 * 500 * KIB);
    assertTrue(node.room.used() > 10 * ofOneRow);
  }

  @Test
  void rowsWaitInTheHostWhileSpillDirFails() throws IOException {
    start(spilling(1));
    Files.delete(folder);
    List<Row> rows = all(queue.write("d", 300, 10 * KIB), queue.write("d"));
    assertNothingFor(ann);
    assertTrue(node.store.fault().isPresent());
    assertEquals(2, queue.readyEvents());
    assertNothingIsKept();

    Files.createDirectory(folder);
    assertEquals(rows, ann.drain());
    assertFalse(node.store.fault().isPresent());
    assertAllCommitted();
  }

  @Test
  void aSliceThatCannotBeNarrowedForLackOfSpaceIsKeptWhole() throws IOException {
    start(spilling(1));
    Files.delete(folder);
    List<Row> rows = queue.write("d", 70, 10 * KIB);
    assertEquals(all(), ann.pushAWhile(rows.get(5)::equals));
    assertEquals(rows, ann.drain());
    assertAllCommitted();
  }

  @Test
  void rowsThatCannotBeReadUseNoAttemptAndShowAFault() throws IOException {
    start(spilling(0) + ",discard-after=1");
    queue.write("d");
    ann.poll();
    node.group().consumers().leave("ann");
    // The second release closes the file that the row is in.
    PageStore.Kept neighbour = node.store.keep(new byte[1]);
    neighbour.release();
    neighbour.release();
    assertEquals(all(), bob.pushAWhile(row -> false));
    assertEquals(0, queue.progress());
    assertTrue(status().fault().get().toString().contains("spill-dir"));

    queue.seek(0);
    assertEquals(queue.rows, bob.drain());
    assertFalse(status().fault().isPresent());
  }

  @Test
  void aCutThatFindsNoSpaceIsMadeUpFor() throws IOException {
    start(spilling(1));
    Files.delete(folder);
    List<Row> rows = queue.write("d", 70, 10 * KIB);
    ann.poll();
    node.group().consumers().leave("ann");
    Client small = new Client(node, "small", 64 * KIB);
    assertNothingFor(small);
    Files.createDirectory(folder);
    node.pass(1000);
    assertEquals(rows, small.drain());
  }

  @Test
  void aLowQueueCapacityNeitherHoldsAnEventUpNorFailsTheGroup() throws IOException {
    Path file = Files.write(folder.resolve("weir.properties"), Arrays.asList("queue-capacity=2"));
    start("response-target-ms=off,settings=" + file);
    List<Row> rows = queue.write("d", "d", "d", "e", "f");
    assertTrue(ann.pushAWhile(rows.get(0)::equals).containsAll(rows.subList(3, 5)));
  }
}
