package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.weir.releases.HostGroup.Event;
import io.weir.releases.HostGroup.Queue;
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
  void aDeferredEventGoesBackByRequeueAndCountsNoNack() {
    Queue queue = woven.bind("a", 0);
    queue.write(40, 30);
    consume(woven, "x", 60, "a");
    assertEquals(1, queue.requeues());
    List<Event> deferred = woven.poll("x", 60, "a");
    assertEquals(List.of("a0#2"), names(deferred));
    assertEquals(0, deferred.get(0).nacks());
  }

  @Test
  void aLeaversEventsGoBackByRequeueAndCountNoNack() {
    Queue queue = woven.bind("a", 0);
    queue.write(1, 1);
    woven.poll("x", AMPLE, "a");
    woven.leave("x");
    List<Event> again = woven.poll("y", AMPLE, "a");
    assertEquals(2, queue.requeues());
    assertEquals(List.of("a0#1", "a0#2"), names(again));
    assertEquals(List.of(0L, 0L), again.stream().map(Event::nacks).toList());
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
      assertEquals(nacks, events.get(0).nacks());
      group.nack("x", events);
    }
    return consume(group, "x", AMPLE, "a");
  }

  @Test
  void aDeliveredEventIsNeverAskedForItsSize() {
    Queue queue = woven.bind("a", 0);
    queue.write(1, 1, 1);
    List<Event> events = woven.poll("x", AMPLE, "a");
    events.forEach(Event::sent);
    List<Integer> before = measurings(events);
    assertNotEquals(0, before.get(0));

    assertEquals(Map.of(0, OptionalLong.of(3)), woven.lagsInWeir("a"));
    assertEquals(3, queue.publishedLag());
    join(woven, "x", "y");
    woven.commit("x", events.subList(0, 1));
    woven.nack("x", events.subList(1, 2));
    woven.leave("x");
    join(woven, "y");
    assertEquals(before, measurings(events));
  }

  private static List<Integer> measurings(List<Event> events) {
    return events.stream().map(Event::measurings).toList();
  }

  @Test
  void anErrorFromAPollIsPassedOnOnce() {
    Queue queue = woven.bind("a", 0);
    queue.write(1);
    queue.failToRead("a broken file");
    assertEquals(List.of("error: a broken file"), names(woven.poll("x", AMPLE, "a")));
    assertEquals(0, queue.requeues());
    assertEquals(List.of("a0#1"), consume(woven, "x", AMPLE, "a"));
    assertEquals(List.of(), consume(woven, "x", AMPLE, "a"));
  }

  @Test
  void anErrorBesideAFullResponseComesWithTheNext() {
    List<Queue> queues = bind(woven, 2);
    join(woven, "x");
    queues.get(0).write(40, 40);
    queues.get(1).failToRead("a broken file");
    assertEquals(List.of("a0#1"), consume(woven, "x", 60, "a"));
    assertEquals(List.of("error: a broken file"), names(woven.poll("x", 60, "a")));
    assertEquals(List.of("a0#2"), consume(woven, "x", 60, "a"));
    assertEquals(List.of(), consume(woven, "x", 60, "a"));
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
