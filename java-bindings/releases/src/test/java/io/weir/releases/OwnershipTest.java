package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.HostGroup.Event;
import io.weir.releases.HostGroup.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of ownership in the real broker. */
class OwnershipTest extends GroupFixture {
  private static final int CHANGES = 200;

  @ParameterizedTest
  @CsvSource({"40,40", "10,3", "3,5"})
  void o1EachRegionReachesItsOwnerAloneAndInOrder(int regions, int consumers) {
    List<Queue> queues = bind(woven, regions);
    List<String> live = new ArrayList<>();
    while (live.size() < consumers) {
      live.add("c" + live.size());
    }
    live.forEach(consumer -> join(woven, consumer));
    Map<Integer, String> owners = woven.owners("a");
    assertBalanced(owners, regions, live);

    queues.forEach(queue -> queue.write(1, 1));
    int delivered = 0;
    for (String consumer : live) {
      List<Event> events = woven.poll(consumer, AMPLE, "a");
      for (int region : regionsOf(consumer, owners)) {
        assertEquals(
            List.of("a" + region + "#1", "a" + region + "#2"),
            names(events.stream().filter(event -> event.region() == region).toList()));
      }
      delivered += names(events).size();
    }
    assertEquals(2 * regions, delivered);
  }

  @ParameterizedTest
  @CsvSource({"12,4,1", "40,40,2", "100,20,3", "7,12,4"})
  void o2WeirMovesNoMoreRegionsThanStock(int regions, int mostConsumers, long seed) {
    int[] weirs = moves(woven, regions, mostConsumers, seed);
    int[] stocks = moves(stock, regions, mostConsumers, seed);
    System.out.printf(
        "%d Regions, up to %d consumers: Weir moves %d, stock %d%n",
        regions, mostConsumers, IntStream.of(weirs).sum(), IntStream.of(stocks).sum());
    for (int change = 0; change < CHANGES; change++) {
      assertTrue(weirs[change] <= stocks[change], "change " + change);
    }
  }

  /**
   * The changes of owner at each of the seeded joins and leaves, all of which end in balance.
   *
   * <p>A leaver is drawn by the rank of its load. Drawn by name, it would hold a spare Region in
   * one broker and not in the other, and luck would decide the count.
   */
  private static int[] moves(HostGroup group, int regions, int mostConsumers, long seed) {
    Random random = new Random(seed);
    bind(group, regions);
    List<String> live = new ArrayList<>(List.of("first"));
    join(group, "first");
    int[] moves = new int[CHANGES];
    for (int change = 0; change < CHANGES; change++) {
      Map<Integer, String> before = group.owners("a");
      if (live.size() == 1 || (live.size() < mostConsumers && random.nextInt(5) < 3)) {
        live.add(Long.toHexString(random.nextLong()));
      } else {
        live.sort(Comparator.comparing(consumer -> regionsOf(consumer, before).size()));
        group.leave(live.remove(random.nextInt(live.size())));
      }
      join(group, live.get(live.size() - 1));
      Map<Integer, String> after = group.owners("a");
      assertBalanced(after, regions, live);
      moves[change] = moved(before, after).size();
    }
    return moves;
  }

  @Test
  void o2AJoinMovesOnlyTheNewcomersShareAndALeaveOnlyTheLeavers() {
    bind(woven, 12);
    join(woven, "x", "y", "z");
    Map<Integer, String> three = woven.owners("a");
    join(woven, "new");
    Map<Integer, String> four = woven.owners("a");
    assertEquals(3, moved(three, four).size());
    assertEquals(regionsOf("new", four), moved(three, four));
    woven.leave("x");
    assertEquals(regionsOf("x", four), moved(four, woven.owners("a")));
  }

  @Test
  void o4AConsumerIsLiveOnlyForTheTopicsThatItPolls() {
    bind(woven, 2);
    woven.bind("b", 5);
    woven.poll("x", AMPLE, "a");
    woven.poll("y", AMPLE, "b");
    assertEquals(Map.of(0, "x", 1, "x"), woven.owners("a"));
    assertEquals(Map.of(5, "y"), woven.owners("b"));
    woven.leave("x");
    assertEquals(Map.of(), woven.owners("a"));
  }

  @Test
  void o4ASilentConsumerLosesItsRegions() throws InterruptedException {
    try (HostGroup group = Host.WOVEN.newGroup(Duration.ofMillis(300))) {
      List<Queue> queues = bind(group, 2);
      join(group, "silent");
      queues.forEach(queue -> queue.write(1));
      List<String> received = new ArrayList<>();
      await(() -> received.addAll(consume(group, "busy", AMPLE, "a")) && received.size() == 2);
      assertEquals(Set.of("a0#1", "a1#1"), Set.copyOf(received));
    }
  }

  @Test
  void o5BindingAndUnbindingChangeTheOwnersWithoutAPoll() {
    List<String> live = List.of("x", "y");
    bind(woven, 3);
    join(woven, "x", "y");
    woven.bind("a", 3);
    assertBalanced(woven.owners("a"), 4, live);

    Set<Integer> gone = regionsOf("x", woven.owners("a"));
    gone.forEach(woven::unbindByRegion);
    assertBalanced(woven.owners("a"), 2, live);
    assertTrue(Collections.disjoint(gone, woven.lagsInWeir("a").keySet()));
  }

  private static void assertBalanced(Map<Integer, String> owners, int regions, List<String> live) {
    assertEquals(regions, owners.size());
    assertTrue(live.containsAll(owners.values()), owners::toString);
    List<Integer> loads = live.stream().map(one -> regionsOf(one, owners).size()).toList();
    assertTrue(Collections.max(loads) - Collections.min(loads) <= 1, owners::toString);
  }

  private static Set<Integer> regionsOf(String consumer, Map<Integer, String> owners) {
    return owners.keySet().stream()
        .filter(region -> owners.get(region).equals(consumer))
        .collect(Collectors.toSet());
  }

  private static Set<Integer> moved(Map<Integer, String> before, Map<Integer, String> after) {
    return after.keySet().stream()
        .filter(region -> !after.get(region).equals(before.get(region)))
        .collect(Collectors.toSet());
  }
}
