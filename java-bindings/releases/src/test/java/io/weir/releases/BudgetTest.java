package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.releases.HostGroup.Event;
import io.weir.releases.HostGroup.Queue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The rules of a poll's budget in the real broker. */
class BudgetTest extends GroupFixture {
  @Test
  void p1OneBudgetSpansAllTopicsAndMayBeFilledExactly() {
    woven.bind("a", 0).write(40, 40);
    woven.bind("b", 1).write(20, 21);
    assertEquals(Set.of("a0#1", "b1#1"), Set.copyOf(consume(woven, "x", 60, "a", "b")));
    assertEquals(1, consume(woven, "x", 60, "a", "b").size());
    assertEquals(1, consume(woven, "x", 60, "a", "b").size());
  }

  @Test
  void p2AnEventThatDoesNotFitKeepsItsPlace() {
    woven.bind("a", 0).write(40, 30, 10);
    assertEquals(List.of("a0#1"), consume(woven, "x", 60, "a"));
    assertEquals(List.of("a0#2", "a0#3"), consume(woven, "x", 60, "a"));
  }

  @Test
  void p4AnEventOverTheBudgetGoesAlone() {
    woven.bind("a", 0).write(1, 65, 1);
    assertEquals(List.of("a0#1"), consume(woven, "x", 60, "a"));
    assertEquals(List.of("a0#2"), consume(woven, "x", 60, "a"));
    assertEquals(List.of("a0#3"), consume(woven, "x", 60, "a"));
  }

  @Test
  void p4AnEventOverTheFrameStaysAndBlocksOnlyItsRegion() {
    List<Queue> queues = bind(woven, 2);
    queues.get(0).write(70, 1);
    // More polls than the host allows an event nacks.
    for (int number = 1; number <= 20; number++) {
      queues.get(1).write(10);
      assertEquals(List.of("a1#" + number), consume(woven, "x", 60, "a"));
    }
    List<Event> events = woven.poll("x", 80, "a");
    assertEquals(List.of("a0#1", "a0#2"), names(events));
    assertEquals(0, events.get(0).nacks());
  }

  @Test
  void p5TwoEndlessRegionsTakeTurnsWhereStockStarvesOne() {
    assertEquals(Collections.nCopies(1000, 0), regionsServed(stock));
    List<Integer> served = regionsServed(woven);
    assertEquals(1000, served.size());
    for (int poll = 1; poll < served.size(); poll++) {
      assertEquals(1 - served.get(poll - 1), served.get(poll), "poll " + poll);
    }
  }

  /** A thousand polls with a budget of 60, over events of 40 in one Region and 30 in the other. */
  private static List<Integer> regionsServed(HostGroup group) {
    int[] sizes = {40, 30};
    List<Queue> queues = bind(group, 2);
    queues.get(0).write(40, 40, 40);
    queues.get(1).write(30, 30, 30);
    List<Integer> served = new ArrayList<>();
    for (int poll = 0; poll < 1000; poll++) {
      List<Event> events = group.poll("x", 60, "a");
      group.commit("x", events);
      events.forEach(event -> queues.get(event.region()).write(sizes[event.region()]));
      events.stream().map(Event::region).distinct().forEach(served::add);
    }
    return served;
  }
}
