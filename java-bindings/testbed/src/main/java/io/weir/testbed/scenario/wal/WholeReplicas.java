package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * Many topics read one Region while one of its two replicas is away. That one then catches up from
 * the other's WAL, and must get every row.
 *
 * @param leaderStops whether the leader goes, and the other after it; else consumers seek while the
 *     follower is away
 */
public record WholeReplicas(boolean leaderStops) implements Scenario {
  /** With a synchronous WAL, each tablet of a write reaches the disk on its own. */
  static final Setup TWO_NODES =
      Setups.DURABLE.withDataNodes(2).with("schema_replication_factor", 1);

  private static final int TOPICS = 24;
  private static final Load.Shape SHAPE = new Load.Shape(40, 1);
  private static final int SEEKERS = 4;
  private static final int CALLS_ALONE = 30;

  /** A node that replicates from its open WAL file waits 30 s for it to be finished. */
  private static final Duration CATCH_UP = Duration.ofSeconds(45);

  @Override
  public String work() {
    return "24 topics on one Region, insertTablets; "
        + (leaderStops ? "the leader stops, then the other" : "seeks while the follower is away");
  }

  @Override
  public Setup setup() {
    return TWO_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Cluster cluster = bench.cluster();
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, SHAPE);
    String[] topics =
        IntStream.range(0, TOPICS)
            .mapToObj(number -> bench.topic("t" + number, Mode.CONSENSUS, database + ".**"))
            .toArray(String[]::new);
    bench.consumer(bench.settings("reader").neverTimedOut(), topics);
    List<Consumer> others =
        IntStream.range(0, leaderStops ? 0 : SEEKERS)
            .mapToObj(
                number ->
                    bench.consumer(bench.settings("seeker" + number).neverTimedOut(), topics[0]))
            .toList();
    // Each node then has the devices' schema, whichever of them stops.
    cluster.dataNodes().forEach(node -> load.through(node).write(1));
    Region region = new Region(cluster, database);
    Node leader = region.awaitLeader();
    Node follower = region.followers().get(0);

    load.through(leaderStops ? follower : leader).start();
    findings.expect("writes flow", load.awaitCalls(3, bench.patience()), true);
    (leaderStops ? leader : follower).stop();
    if (leaderStops) {
      region.awaitLeader(follower::equals);
    }
    AtomicBoolean seeking = new AtomicBoolean(true);
    CompletableFuture<?>[] seekers =
        others.stream()
            .map(one -> keepSeeking(one, topics[0], seeking))
            .toArray(CompletableFuture<?>[]::new);
    boolean wroteAlone = load.awaitCalls(CALLS_ALONE, bench.patience().plus(CATCH_UP));
    seeking.set(false);
    CompletableFuture.allOf(seekers).join();
    findings.expect("writes flow with one node", wroteAlone, true);
    load.stop();
    (leaderStops ? follower : leader).stop();
    cluster.revive();

    Replicas replicas = Replicas.settled(cluster, database, CATCH_UP);
    findings.expect("replicas", replicas.all().size(), 2);
    findings.note("rows acknowledged", load.acknowledged().size());
    findings.expect("rows that a replica lacks", replicas.lacking(load.acknowledged()).size(), 0);
  }

  private static CompletableFuture<Void> keepSeeking(
      Consumer consumer, String topic, AtomicBoolean seeking) {
    return CompletableFuture.runAsync(
        () -> {
          while (seeking.get()) {
            try {
              consumer.seekToEnd(topic);
            } catch (IllegalStateException followerIsAway) {
              // The leader has been sought all the same.
              Wait.sleep(Duration.ofMillis(10));
            }
          }
        },
        task -> new Thread(task).start());
  }
}
