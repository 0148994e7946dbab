package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  @Test
  void aSeedStandsForOneScheduleAndAShorterRunIsItsBeginning() {
    assertEquals(episodes(7, 50), episodes(7, 50));
    assertNotEquals(episodes(7, 50), episodes(8, 50));
    for (int count = 1; count < 50; count++) {
      assertEquals(steps(7, 50).subList(0, count), steps(7, count));
    }
  }

  @Test
  void eachFaultComesWithAndWithoutABacklog() {
    for (boolean backlog : List.of(true, false)) {
      assertEquals(
          EnumSet.allOf(Fault.class),
          episodes(1, 1_000).stream()
              .filter(episode -> episode.backlog() == backlog)
              .flatMap(episode -> episode.steps().stream())
              .map(Episode.Step::fault)
              .collect(Collectors.toSet()));
    }
  }

  @Test
  void aHundredFaultsHaveEachByItsShare() {
    List<Fault> struck = steps(3, 100).stream().map(Episode.Step::fault).toList();
    for (Fault fault : Fault.values()) {
      assertEquals(fault.share, Collections.frequency(struck, fault), fault::label);
    }
  }

  @Test
  void nothingFollowsALeadersDeathInItsEpisode() {
    for (Episode episode : episodes(1, 1_000)) {
      assertTrue(
          episode.steps().subList(0, episode.steps().size() - 1).stream()
              .noneMatch(step -> step.fault() == Fault.LEADER_DIES),
          episode::toString);
    }
  }

  @Test
  void namedFaultsComeInTurn() {
    List<Fault> struck = new ArrayList<>();
    new Schedule(1, 3, List.of(Fault.named("split-replicas"), Fault.KILL_ALL))
        .episodes()
        .forEachRemaining(episode -> episode.steps().forEach(step -> struck.add(step.fault())));
    assertEquals(List.of(Fault.SPLIT_REPLICAS, Fault.KILL_ALL, Fault.SPLIT_REPLICAS), struck);
  }

  private static List<Episode.Step> steps(long seed, int faults) {
    return episodes(seed, faults).stream().flatMap(episode -> episode.steps().stream()).toList();
  }

  private static List<Episode> episodes(long seed, int faults) {
    List<Episode> episodes = new ArrayList<>();
    new Schedule(seed, faults, List.of()).episodes().forEachRemaining(episodes::add);
    return episodes;
  }
}
