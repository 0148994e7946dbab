package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OwnershipTest extends BrokerFixture {
  private void bindRegions(int first, int last) {
    IntStream.rangeClosed(first, last).forEach(n -> bind("DataRegion[" + n + "]", new SizeQueue()));
  }

  private void join(int consumers) {
    IntStream.rangeClosed(1, consumers).forEach(n -> poll("c" + n, 1));
  }

  private Map<String, String> owners() {
    return broker.status().stream()
        .filter(queue -> queue.owner().isPresent())
        .collect(Collectors.toMap(QueueStatus::region, queue -> queue.owner().get()));
  }

  /** The owners before, of the Regions that the change gives to another. */
  private List<String> losersOf(Runnable change) {
    Map<String, String> before = owners();
    change.run();
    Map<String, String> after = owners();
    before
        .entrySet()
        .removeIf(old -> after.getOrDefault(old.getKey(), old.getValue()).equals(old.getValue()));
    return new ArrayList<>(before.values());
  }

  @Test
  void fortyConsumersOwnOneRegionEachAndALeaveMovesOne() {
    bindRegions(3, 42);
    join(40);
    assertEquals(40, new HashSet<>(owners().values()).size());
    assertEquals(1, losersOf(() -> broker.leave("c7")).size());
    assertEquals(1, losersOf(() -> poll("c7", 1)).size());
  }

  @Test
  void aSecondConsumerTakesTwentyAndAThirdThirteen() {
    bindRegions(3, 42);
    join(1);
    assertEquals(20, losersOf(() -> poll("c2", 1)).size());
    assertEquals(13, losersOf(() -> poll("c3", 1)).size());
    assertEquals(33, broker.counters().moves());
  }

  @Test
  void aLeaveMovesOnlyTheLeaversRegions() {
    bindRegions(3, 42);
    join(4);
    assertEquals(Collections.nCopies(10, "c2"), losersOf(() -> broker.leave("c2")));
  }

  @Test
  void addingAndRemovingRegionsMovesNoSurvivor() {
    bindRegions(3, 11);
    join(3);
    Map<String, String> before = owners();
    assertEquals(0, losersOf(() -> bindRegions(12, 14)).size());
    IntStream.rangeClosed(12, 14).forEach(n -> broker.removeQueue(HOSTED, "DataRegion[" + n + "]"));
    assertEquals(before, owners());
  }

  @Test
  void spareConsumersOwnNothingAndSaySo() {
    assertEquals(Reason.OWNS_NOTHING, poll("early", 1).reason());
    broker.leave("early");
    bindRegions(1, 3);
    assertTrue(owners().isEmpty());
    join(5);
    assertEquals(3, new HashSet<>(owners().values()).size());
    assertEquals(Reason.OWNS_NOTHING, poll("c5", 1).reason());
    assertTrue(broker.explain("c5").contains("owns no Region"), broker.explain("c5"));
  }

  @Test
  void aSilentConsumerIsEvictedForgottenAndWelcomeBack() {
    reopen(Options.builder().reportMoves(true));
    bindRegions(1, 2);
    join(2);
    now += 60_000;
    poll("c2", 1);
    assertEquals(2, broker.consumers().size());
    now += 1;
    poll("c2", 1);

    assertEquals(Optional.of("c1"), notices(Notice.Kind.EVICTED).get(0).consumer());
    Notice<Long> move = notices.get(notices.size() - 1);
    assertEquals(Optional.of("c1"), move.previousOwner());
    assertEquals(Optional.of("c2"), move.consumer());
    assertEquals(1, broker.consumers().size());
    assertFalse(broker.leave("c1"));
    assertEquals(1, losersOf(() -> poll("c1", 1)).size());
  }

  @Test
  void unsubscribingKeepsTheOtherTopics() {
    bindRegions(1, 1);
    offer("r", 5);
    assertEquals(sizes(5), poll("a", 10).events());
    assertTrue(broker.unsubscribe("a", BUILT_IN));
    assertEquals(setOf(HOSTED), broker.consumers().get(0).topics());
    assertEquals(Collections.singletonMap("DataRegion[1]", "a"), owners());
    assertEquals(1, poll("b", 10).attempt(0));
  }

  @Test
  void threeNodesGiveTwelveConsumersOneLeaderEach() {
    Map<Integer, Integer> leaders = new HashMap<>();
    IntStream.range(0, 3).forEach(node -> leaders.put(node, 4));
    List<String> all = new ArrayList<>();
    for (int node = 0; node < 3; node++) {
      reopen(Options.builder());
      bindRegions(0, 11);
      for (int region = 0; region < 12; region++) {
        broker.setActive(HOSTED, "DataRegion[" + region + "]", region % 3 == node);
      }
      broker.setLeaders(HOSTED, node, leaders);
      for (int turn = 0; turn < 12; turn++) {
        poll("c" + (turn * 5 + node) % 12, 1);
      }
      all.addAll(owners().values());
    }
    assertEquals(12, all.size());
    assertEquals(12, new HashSet<>(all).size());
  }
}
