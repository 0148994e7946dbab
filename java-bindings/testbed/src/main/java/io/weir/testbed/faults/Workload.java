package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Three Regions, each a database with a topic of its own, and the rows in them. */
final class Workload {
  /** One Region. Only a consensus topic has an order: a pipe gets a Region's newest file first. */
  record Lane(String device, String topic, Mode mode, Region region) {}

  private static final int BATCH = 20;
  private static final int BULK_ENTRIES = 600;
  private static final int BULK_BYTES = 20_000;

  /** The host stores progress at every hundredth commit. */
  private static final int WARM_UP_COMMITS = 105;

  private final Bench bench;
  private final History history;
  private final boolean keepsOrder;
  private final Writer writer = new Writer();
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Row> acknowledged = new ArrayList<>();
  private final Map<String, Set<Row>> seenByDevice = new HashMap<>();
  private long refused;

  Workload(Bench bench, History history, boolean keepsOrder) {
    this.keepsOrder = keepsOrder;
    this.bench = bench;
    this.history = history;
    Mode owned = Host.hasConsensusBroker() ? Mode.CONSENSUS : Mode.LIVE;
    addLane("owned_a", owned);
    addLane("owned_b", owned);
    addLane("shared_c", Mode.LIVE);
  }

  private void addLane(String name, Mode mode) {
    String device = bench.region(name);
    Region region = Region.of(bench.cluster(), device);
    lanes.add(new Lane(device, bench.topic(name, mode, region.database() + ".**"), mode, region));
  }

  List<Lane> lanes() {
    return lanes;
  }

  List<String> topics() {
    return lanes.stream().map(Lane::topic).toList();
  }

  /** Batches that a write of IoTDB's broke off. Their rows count if they turn out to be stored. */
  long refused() {
    return refused;
  }

  /**
   * Gives each consensus topic stored progress. A row that waits for the last is a commit of its
   * own.
   */
  void warmUp() {
    List<Lane> consensus = lanes.stream().filter(lane -> lane.mode == Mode.CONSENSUS).toList();
    boolean flowing = true;
    for (int commit = 0; commit < WARM_UP_COMMITS && flowing; commit++) {
      List<Row> rows =
          consensus.stream()
              .map(lane -> writer.write(bench.sql(), lane.device, 1, Long.BYTES).get(0))
              .toList();
      flowing = bench.await(() -> rows.stream().allMatch(history::isDelivered));
    }
    write();
  }

  /** Which node leads each Region now. */
  List<Node> leaders() {
    return lanes.stream().map(lane -> lane.region.awaitLeader()).toList();
  }

  void write() {
    lanes.forEach(lane -> write(lane, BATCH, Long.BYTES));
  }

  void outrunRetention(Lane lane) {
    write(lane, BULK_ENTRIES, BULK_BYTES);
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

  /**
   * Bulk rows are slow to read, so only those from the oldest that no query has shown are asked.
   */
  Set<Row> stored(Lane lane) {
    Set<Row> seen = seenByDevice.computeIfAbsent(lane.device, device -> new HashSet<>());
    long newest = seen.stream().mapToLong(Row::time).max().orElse(Row.SEED_TIME);
    long after =
        acknowledged.stream()
            .filter(row -> row.device().equals(lane.device))
            .filter(row -> !seen.contains(row))
            .mapToLong(row -> row.time() - 1)
            .reduce(newest, Math::min);
    seen.addAll(
        Wait.retrying(
            () -> {
              try (Sql sql = new Sql(lane.region.awaitLeader())) {
                return Writer.readBack(sql, lane.device, after);
              }
            }));
    return Set.copyOf(seen);
  }

  private void write(Lane lane, int entries, int valueBytes) {
    Node leader = lane.region.awaitLeader();
    List<Row> rows = new ArrayList<>();
    try (Sql sql = new Sql(leader)) {
      while (rows.size() < entries) {
        rows.addAll(writer.write(sql, lane.device, 1, valueBytes));
      }
    } catch (IllegalStateException e) {
      refused++;
      return;
    } finally {
      acknowledged.addAll(rows);
    }
    if (keepsOrder
        && lane.mode == Mode.CONSENSUS
        && lane.region.leader().equals(Optional.of(leader))) {
      history.ordered(rows, leader.toString());
    }
  }
}
