package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.weir.releases.HostGroup.Event;
import io.weir.releases.HostGroup.Queue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the real broker and its queues expect of Weir, where no client could provoke the case. */
class ContractsTest extends GroupFixture {
  @Test
  void aRollBackTakesItsRegionsOutOfWeir() {
    bind(woven, 4);
    join(woven, "x", "y");
    woven.rollBack("a", 0, 1);
    assertEquals(Set.of(0, 1), woven.lagsInWeir("a").keySet());
    assertEquals(Set.of("x", "y"), Set.copyOf(woven.owners("a").values()));
    woven.rollBack("a");
    assertEquals(Map.of(), woven.lagsInWeir("a"));
  }

  @Test
  void theHostKeepsAnEventWithoutItsRowsUntilItsCommit() {
    Queue queue = woven.bind("a", 0);
    queue.write(1, 1, 1);
    woven.poll("x", AMPLE, "a");
    assertEquals(List.of(3, 0), queue.eventsAndThoseWithRows());
    assertEquals(3, queue.publishedLag());

    woven.leave("x");
    assertEquals(List.of("a0#1", "a0#2", "a0#3"), consume(woven, "y", AMPLE, "a"));
    assertEquals(List.of(0, 0), queue.eventsAndThoseWithRows());
    assertEquals(0, queue.publishedLag());
  }

  @Test
  void aNodeThatCeasesToLeadDeliversNothingThatItHadTaken() {
    Queue queue = woven.bind("a", 0);
    queue.write(1);
    List<Event> held = woven.poll("x", AMPLE, "a");
    queue.follow();
    woven.nack("x", held);
    assertEquals(List.of(), consume(woven, "x", AMPLE, "a"));
    assertEquals(Map.of(), woven.owners("a"));
  }

  @Test
  void twoBackloggedRegionsTakeTurnsWhereStockStarvesOne() {
    assertEquals(Collections.nCopies(100, 0), regionsServed(stock));
    List<Integer> served = regionsServed(woven);
    assertEquals(100, served.size());
    for (int poll = 1; poll < served.size(); poll++) {
      assertEquals(1 - served.get(poll - 1), served.get(poll), "poll " + poll);
    }
  }

  /** Polls with a budget of 60, over events of 40 in one Region and 35 in the other. */
  private static List<Integer> regionsServed(HostGroup group) {
    int[] sizes = {40, 35};
    List<Queue> queues = bind(group, 2);
    queues.get(0).write(40, 40, 40);
    queues.get(1).write(35, 35, 35);
    List<Integer> served = new ArrayList<>();
    for (int poll = 0; poll < 100; poll++) {
      List<Event> events = group.poll("x", 60, "a");
      group.commit("x", events);
      events.forEach(event -> queues.get(event.region()).write(sizes[event.region()]));
      events.forEach(event -> served.add(event.region()));
    }
    return served;
  }

  @Test
  void theTenthNackDiscardsAnEventInStockAndNotWithWeir() {
    assertEquals(List.of(), afterTenNacks(stock));
    assertEquals(List.of("a0#1"), afterTenNacks(woven));
  }

  private static List<String> afterTenNacks(HostGroup group) {
    group.bind("a", 0).write(1);
    for (int nacks = 0; nacks < 10; nacks++) {
      List<Event> events = group.poll("x", AMPLE, "a");
      assertEquals(List.of("a0#1"), names(events));
      group.nack("x", events);
    }
    return consume(group, "x", AMPLE, "a");
  }

  @Test
  void anErrorFromAPollIsPassedOnOnce() {
    Queue queue = woven.bind("a", 0);
    queue.write(1);
    queue.failToRead("a broken file");
    assertEquals(List.of("error: a broken file"), names(woven.poll("x", AMPLE, "a")));
    assertEquals(List.of("a0#1"), consume(woven, "x", AMPLE, "a"));
    assertEquals(List.of(), consume(woven, "x", AMPLE, "a"));
  }

  @Test
  void anUnknownLagIsNotPublishedAsCaughtUp() {
    assertEquals(0, stock.bind("a", 0).publishedLag());
    Queue queue = woven.bind("a", 0);
    assertEquals(Map.of(0, OptionalLong.empty()), woven.lagsInWeir("a"));
    assertEquals(1, queue.publishedLag());
    // The first poll has the queue find its place.
    join(woven, "x");
    assertEquals(0, queue.publishedLag());
  }

  @Test
  void aLeadershipThatWaitedForTheConfigNodeIsTakenUpWithoutAPoll() throws InterruptedException {
    woven.setConfigNodeReachable(false);
    Queue queue = woven.bind("a", 0);
    join(woven, "x");
    assertFalse(queue.isActive());
    assertEquals(Map.of(), woven.owners("a"));

    woven.setConfigNodeReachable(true);
    await(() -> woven.owners("a").equals(Map.of(0, "x")));
    queue.write(1);
    assertEquals(List.of("a0#1"), consume(woven, "x", AMPLE, "a"));
  }
}
