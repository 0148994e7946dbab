package io.weir.iotdb.pipe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.FakeClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** "a1" is a write to file a, and "a" that file once it is complete. File l is a loaded one. */
class OverflowOrderTest implements OverflowOrder.Source<String, String> {
  private final Map<String, Boolean> sentAsWrites = new HashMap<>();
  private final List<String> sent = new ArrayList<>();
  private final Set<String> committed = new HashSet<>();
  private final Set<String> closed = new HashSet<>();
  private final List<String> released = new ArrayList<>();
  private boolean shortOfMemory;
  private final FakeClock clock = new FakeClock();
  private final OverflowOrder<String, String> backlog = new OverflowOrder<>(this, clock);

  @Override
  public String fileOf(String entry) {
    return entry.substring(0, 1);
  }

  @Override
  public boolean isWrite(String entry) {
    return entry.length() > 1;
  }

  @Override
  public boolean isSentAsWrites(String entry) {
    return sentAsWrites.getOrDefault(fileOf(entry), false);
  }

  @Override
  public boolean isLoaded(String file) {
    return file.equals("l");
  }

  @Override
  public boolean isCommitted(String entry) {
    return committed.contains(entry);
  }

  @Override
  public boolean isClosed(String file) {
    return closed.contains(file);
  }

  @Override
  public void send(String entry) {
    if (isWrite(entry)) {
      sentAsWrites.put(fileOf(entry), !backlog.dropsWrite(entry, shortOfMemory));
    }
    if (isWrite(entry) == isSentAsWrites(entry)) {
      sent.add(entry);
    }
  }

  @Override
  public void arrange(List<String> files, List<String> later) {
    Collections.sort(files);
  }

  @Override
  public void release(String entry) {
    released.add(entry);
  }

  private void take(String... entries) {
    for (String entry : entries) {
      backlog.take(entry);
    }
  }

  private void expectSent(String entries) {
    assertEquals(entries, String.join(" ", sent));
  }

  private void expectToClose(String files) {
    assertEquals(files, String.join(" ", backlog.tick()));
  }

  /** The memory fills at the second write, and file b has a dropped one. */
  private void fallBehind() {
    take("a1");
    shortOfMemory = true;
    take("a2");
    expectToClose("a");
    take("b1", "a");
    expectSent("a1 a2");
  }

  private void catchUp() {
    shortOfMemory = false;
    committed.addAll(sent);
  }

  @Test
  void withMemoryToSpareAllFlows() {
    take("a1", "b1", "a", "l");
    expectToClose("");
    expectSent("a1 b1 l");
    assertFalse(backlog.isBehind());
  }

  @Test
  void aFileThatIsIdleWhenTheMemoryFillsIsClosedToo() {
    take("a1", "b1");
    closed.add("a");
    shortOfMemory = true;
    take("c1");
    expectToClose("b");
  }

  @Test
  void noWritePassesADroppedOneAndFilesGoInOrder() {
    fallBehind();
    take("l", "c1", "c");
    shortOfMemory = false;
    take("d1");
    expectToClose("");
    assertEquals(4, backlog.entries());
    catchUp();
    expectToClose("b d");
    take("d2", "e1", "d");
    expectSent("a1 a2");
    take("b", "e2");
    expectSent("a1 a2 b c d l e1 e2");
    assertEquals(0, backlog.entries());
    assertFalse(backlog.isBehind());
  }

  @Test
  void memoryThatStaysShortClosesFilesOnlyAfterAPause() {
    fallBehind();
    committed.addAll(sent);
    expectToClose("b");
    take("c1", "b");
    committed.add("b");
    assertTrue(backlog.isBehind());
    expectToClose("");
    clock.advanceMs(OverflowOrder.PAUSE_MS);
    expectToClose("c");
    take("c");
    expectSent("a1 a2 b c");
  }

  @Test
  void anEntryThatIsNeverCommittedHoldsFilesForALimitedTime() {
    fallBehind();
    clock.advanceMs(OverflowOrder.LONGEST_HOLD_MS);
    expectToClose("");
    take("b");
    clock.advanceMs(OverflowOrder.LONGEST_HOLD_MS - 1);
    expectToClose("");
    expectSent("a1 a2");
    clock.advanceMs(1);
    expectToClose("");
    expectSent("a1 a2 b");
  }

  @Test
  void aSlowFlushIsWaitedForAndAFileThatEndsEmptyIsNot() {
    fallBehind();
    catchUp();
    expectToClose("b");
    take("c1");
    clock.advanceMs(10 * OverflowOrder.ANNOUNCEMENT_MS);
    expectToClose("");
    closed.add("b");
    expectToClose("");
    expectSent("a1 a2");
    clock.advanceMs(OverflowOrder.ANNOUNCEMENT_MS);
    expectToClose("");
    expectSent("a1 a2 c1");
  }

  @Test
  void closingReleasesWhatIsHeld() {
    fallBehind();
    take("l");
    catchUp();
    expectToClose("b");
    take("c1");
    backlog.close();
    assertEquals("l c1", String.join(" ", released));
    expectSent("a1 a2");
  }
}
