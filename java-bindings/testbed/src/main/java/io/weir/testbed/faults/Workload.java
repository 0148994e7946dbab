package io.weir.testbed.faults;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Three Regions, and the loads that write to them while faults strike. */
final class Workload {
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** The DataNodes hear of a leader after the ConfigNode has chosen it. */
  private static final Duration NEWS = Duration.ofSeconds(2);

  private static final int CALM_CALLS = 5;

  /** A call that a fault has caught may hang for several of IoTDB's timeouts, each of 60 s. */
  private static final Duration WRITES_RESUME = Duration.ofMinutes(4);

  private final Bench bench;
  private final History history;
  private final boolean keepsOrder;
  private final List<Lane> lanes;

  Workload(Bench bench, History history, boolean keepsOrder) {
    this.keepsOrder = keepsOrder;
    this.bench = bench;
    this.history = history;
    Mode owned = Host.hasConsensusBroker() ? Mode.CONSENSUS : Mode.LIVE;
    // Each call has rows of each topic here, or a count of lost entries would have room to spare.
    Lane crowded =
        new Lane(bench, history, "owned_a", owned, 24)
            .writtenBy(Style.RECORDS, 1, PAUSE)
            .writtenBy(Style.TABLETS, 1, Duration.ZERO);
    lanes =
        List.of(
            owned == Mode.CONSENSUS ? crowded.withManyTopics() : crowded.withOneTopic(),
            new Lane(bench, history, "owned_b", owned, 20)
                .writtenBy(Style.SQL, 2, PAUSE)
                .writtenBy(Style.ALIGNED_TABLETS, 1, PAUSE)
                .writtenBy(Style.TABLETS, 2, Duration.ZERO)
                .withOneTopic(),
            new Lane(bench, history, "shared_c", Mode.LIVE, 4)
                .writtenBy(Style.SQL, 2, PAUSE)
                .writtenBy(Style.TABLETS, 2, PAUSE)
                .withOneTopic());
  }

  List<Lane> lanes() {
    return lanes;
  }

  List<Topic> topics() {
    return lanes.stream().flatMap(lane -> lane.topics().stream()).toList();
  }

  /** Gives each topic a first row, so that it has progress before the first fault. */
  void warmUp() {
    lanes.forEach(lane -> lane.sources().get(0).load().write(1));
  }

  /** Which node leads each Region now. */
  List<Node> leaders() {
    return lanes.stream().map(lane -> lane.region().awaitLeader()).toList();
  }

  /**
   * Starts the loads, and returns when each has written for a while. Only in such a calm is it
   * known which leader takes a write, and so which entries have an order. A pipe has none: it gets
   * a Region's newest file first.
   */
  void write() {
    sources().forEach(source -> source.load().start(source.pause()));
    List<Node> leaders = leaders();
    Wait.sleep(NEWS);
    Map<Load, Integer> firsts = new HashMap<>();
    // The call that is under way may have begun before.
    sources().forEach(source -> firsts.put(source.load(), source.entries().size() + 1));
    if (!Wait.until(
        WRITES_RESUME,
        () ->
            sources()
                .allMatch(one -> one.entries().size() >= firsts.get(one.load()) + CALM_CALLS))) {
      throw new IllegalStateException(
          "IoTDB has taken no writes for " + WRITES_RESUME.toSeconds() + " s");
    }
    for (int index = 0; index < lanes.size(); index++) {
      if (keepsOrder && lanes.get(index).mode() == Mode.CONSENSUS) {
        noteOrder(lanes.get(index), leaders.get(index), firsts);
      }
    }
  }

  void stopWriting() {
    sources().forEach(source -> source.load().stop());
  }

  void outrunRetention(Lane lane) {
    lane.writeBulk();
    flush();
    Wait.sleep(Setups.WAL_SWEEP.multipliedBy(3));
  }

  /** Some hosts give a pipe only closed files. */
  void flush() {
    for (Node node : bench.cluster().answering()) {
      try (Sql sql = new Sql(node)) {
        sql.execute("flush on local");
      }
    }
  }

  private void noteOrder(Lane lane, Node leader, Map<Load, Integer> firsts) {
    for (Lane.Source source : lane.sources()) {
      List<History.Entry> calm = source.entries().stream().skip(firsts.get(source.load())).toList();
      if (lane.region().leader().equals(Optional.of(leader))) {
        history.ordered(calm, source.style() + " through " + leader);
      }
    }
  }

  private Stream<Lane.Source> sources() {
    return lanes.stream().flatMap(lane -> lane.sources().stream());
  }
}
