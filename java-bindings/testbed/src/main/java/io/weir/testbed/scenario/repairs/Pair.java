package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;

/** A Region with a replica on each of two nodes, and a consumer of it. */
record Pair(
    String device, Region region, String topic, Consumer consumer, Node leader, Node follower) {
  static final Setup SETUP = Setup.PLAIN.withDataNodes(2).with("schema_replication_factor", 1);

  /** The ConfigNode collects the pipes' progress every 2 s. */
  static final Setup PIPE_SETUP =
      SETUP.with("pipe_heartbeat_interval_seconds_for_collecting_pipe_meta", 2);

  static Pair of(Bench bench) {
    return of(bench, Mode.CONSENSUS);
  }

  private static Pair of(Bench bench, Mode mode) {
    String device = bench.database("a") + ".d";
    // Each node caches the device's schema, and so takes its rows while the other is down.
    bench.cluster().dataNodes().forEach(node -> seedThrough(node, device));
    Region region = Region.of(bench.cluster(), device);
    Node leader = region.awaitLeader();
    // The ConfigNode collects progress when a Region gets its leader, if there is a topic by then.
    Wait.sleep(Bench.QUIET);
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    return new Pair(device, region, topic, consumer, leader, region.followers().get(0));
  }

  /** One whose consumer and follower both have a first row. */
  static Pair caughtUp(Bench bench) {
    return caughtUp(bench, Mode.CONSENSUS);
  }

  static Pair caughtUp(Bench bench, Mode mode) {
    Pair pair = of(bench, mode);
    bench.write(pair.device, 1, Long.BYTES);
    bench.drain(pair.consumer);
    pair.region.awaitReplicated();
    return pair;
  }

  /** Moves the lead to the follower. */
  Pair swapped() {
    region.moveLeaderTo(follower);
    return new Pair(device, region, topic, consumer, follower, leader);
  }

  void killLeader() {
    leader.kill();
    region.awaitLeader(follower::equals);
  }

  /** Writes after a change of nodes. */
  void write(Bench bench, int rows) {
    writeUnread(bench, rows);
    bench.awaitReconnection(consumer);
  }

  /** The same, and the consumer does not poll. */
  void writeUnread(Bench bench, int rows) {
    bench.reconnect();
    seedThrough(bench.cluster().answering().get(0), device);
    bench.writeEntries(device, rows, Long.BYTES);
  }

  /** IoTDB fails the first write that it passes on to a node that has restarted. */
  static void seedThrough(Node node, String device) {
    try (Sql sql = new Sql(node)) {
      Wait.retrying(
          () -> {
            new Writer().seed(sql, device);
            return device;
          });
    }
  }
}
