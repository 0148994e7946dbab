package io.weir.testbed.faults;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Regions, the loads that write to them while faults strike, and the groups that read them. */
final class Workload {
  /** The DataNodes hear of a leader after the ConfigNode has chosen it. */
  private static final Duration NEWS = Duration.ofSeconds(2);

  private static final int CALM_CALLS = 2;
  private static final int HURRIED_CALLS = 10;

  /** A call that a fault has caught may hang for several of IoTDB's timeouts, each of 60 s. */
  private static final Duration WRITES_RESUME = Duration.ofMinutes(4);

  /** A time without a change of leaders, and each load's first entry in it. */
  private record Calm(List<Optional<Node>> leaders, Map<Load, Integer> firsts) {}

  private final Bench bench;
  private final History history;
  private final boolean keepsOrder;
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Group> groups = new ArrayList<>();
  private Calm calm;
  private volatile boolean writing;

  Workload(Bench bench, History history, boolean keepsOrder) {
    this.keepsOrder = keepsOrder;
    this.bench = bench;
    this.history = history;
    Mode owned = Host.hasConsensusBroker() ? Mode.CONSENSUS : Mode.LIVE;
    Lane crowded =
        Lane.ofTree(bench, history, "owned_a", owned, 12)
            .writtenBy(Style.RECORDS, 1)
            .writtenFastBy(Style.TABLETS, 1);
    lanes.add(owned == Mode.CONSENSUS ? crowded.withManyTopics() : crowded.withOneTopic());
    lanes.add(
        Lane.ofTree(bench, history, "owned_b", owned, 20)
            .writtenBy(Style.SQL, 2)
            .writtenBy(Style.ALIGNED_TABLETS, 1)
            .writtenFastBy(Style.TABLETS, 2)
            .withOneTopic());
    lanes.add(
        Lane.ofTree(bench, history, "shared_c", Mode.LIVE, 4)
            .writtenBy(Style.SQL, 2)
            .writtenBy(Style.TABLETS, 2)
            .withOneTopic());
    List<Topic> all = lanes.stream().flatMap(lane -> lane.topics().stream()).toList();
    groups.add(new Group(bench.group(), false, all, 2));
    // The other groups have more consumers than Regions, so they share devices.
    groups.add(new Group(bench.group() + "_tree", false, lanes.get(1).topics(), 2));
    if (Host.isAtLeast2012()) {
      Lane tables =
          Lane.ofTables(bench, history, "owned_d", owned, 16)
              .writtenBy(Style.TABLE_SQL, 1)
              .writtenFastBy(Style.TABLE_TABLET, 2)
              .withOneTopic();
      lanes.add(tables);
      groups.add(new Group(bench.group() + "_tables", true, tables.topics(), 2));
    }
    bench.atEnd(new Flusher(bench.cluster(), () -> writing)::close);
  }

  List<Lane> lanes() {
    return lanes;
  }

  List<Group> groups() {
    return groups;
  }

  /** Has the loads write, and returns when each has done so for a while. */
  void write() {
    writing = true;
    lanes.forEach(Lane::start);
    List<Optional<Node>> leaders =
        Wait.until(WRITES_RESUME, this::leaders, now -> now.stream().allMatch(Optional::isPresent));
    if (calm == null || !calm.leaders.equals(leaders)) {
      Wait.sleep(NEWS);
      // The call that is under way may have begun before.
      calm = new Calm(leaders, entryCounts(1));
    }
    Map<Load, Integer> wanted = entryCounts(CALM_CALLS);
    if (!Wait.until(
        WRITES_RESUME,
        () -> sources().allMatch(one -> one.entries().size() >= wanted.get(one.load())))) {
      throw new IllegalStateException(
          "IoTDB has taken no writes for " + WRITES_RESUME.toSeconds() + " s");
    }
  }

  /**
   * If the loads write, the fast ones of those Regions make that many calls without a pause. It
   * returns once they are at it. More of that would take the CPU from the nodes' recovery.
   */
  void hurry(List<Lane> some, int calls) {
    if (writing) {
      some.forEach(lane -> lane.hurry(calls));
      some.forEach(lane -> lane.awaitCalls(HURRIED_CALLS));
    }
  }

  void stopWriting() {
    writing = false;
    Load.stopAll(sources().map(Lane.Source::load).toList());
    noteOrder();
  }

  /** Call this before a fault under which leaders may change. */
  void endCalm() {
    noteOrder();
    calm = null;
  }

  void flush() {
    bench.cluster().answering().forEach(Node::flush);
  }

  /**
   * Only in a calm is it known which leader takes a write, and so which entries have an order. A
   * shared pipe topic has none.
   */
  private void noteOrder() {
    if (calm == null || !keepsOrder) {
      return;
    }
    Map<Load, Integer> ends = entryCounts(0);
    List<Optional<Node>> leaders = leaders();
    for (int index = 0; index < lanes.size(); index++) {
      Optional<Node> leader = leaders.get(index);
      if (lanes.get(index).mode() == Mode.CONSENSUS
          && leader.isPresent()
          && leader.equals(calm.leaders.get(index))) {
        for (Lane.Source source : lanes.get(index).sources()) {
          history.ordered(
              source.entries().stream()
                  .limit(ends.get(source.load()))
                  .skip(calm.firsts.get(source.load()))
                  .toList(),
              source.style() + " through " + leader.get());
        }
      }
    }
  }

  private Map<Load, Integer> entryCounts(int more) {
    return sources()
        .collect(Collectors.toMap(Lane.Source::load, one -> one.entries().size() + more));
  }

  private List<Optional<Node>> leaders() {
    return Region.leaders(lanes.stream().map(Lane::region).toList());
  }

  private Stream<Lane.Source> sources() {
    return lanes.stream().flatMap(lane -> lane.sources().stream());
  }
}
