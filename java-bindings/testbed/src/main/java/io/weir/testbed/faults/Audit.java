package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Lets the cluster come to rest, and has the checkers judge its replicas and its deliveries. */
final class Audit {
  /** What is wrong, in a sentence each. */
  record Verdict(List<String> replicas, List<String> deliveries) {}

  private static final Duration LOOK_EVERY = Duration.ofSeconds(3);

  /** Without progress for this long, rows that Weir has counted are not waited for. */
  private static final Duration COUNTED_AFTER = Duration.ofSeconds(15);

  /** A node that replicates from its open WAL file waits 30 s for it to be finished. */
  private static final Duration REPLICATION = Duration.ofSeconds(75);

  private final Bench bench;
  private final Cluster cluster;
  private final History history;
  private final Workload workload;
  private final LossCounts losses;
  private final Checker checker;
  private final Map<Lane, ReplicaChecker> replicaCheckers = new HashMap<>();
  private final Map<Topic, List<Row>> stored = new LinkedHashMap<>();

  Audit(Bench bench, History history, Workload workload, LossCounts losses) {
    this.bench = bench;
    this.history = history;
    this.workload = workload;
    this.losses = losses;
    cluster = bench.cluster();
    checker = new Checker(history);
    workload.lanes().forEach(lane -> replicaCheckers.put(lane, new ReplicaChecker()));
  }

  /** The writes must have stopped. */
  Verdict restAndCheck() {
    List<String> ofReplicas = new ArrayList<>();
    for (Lane lane : workload.lanes()) {
      // While a node is down, the others may lack what it has not replicated.
      if (cluster.answering().equals(cluster.dataNodes())) {
        List<Row> acknowledged = lane.acknowledged();
        Replicas replicas = awaitReplication(lane, acknowledged);
        replicaCheckers.get(lane).check(replicas, acknowledged).ifPresent(ofReplicas::add);
        noteStored(lane, replicas);
      } else {
        noteStored(lane, read(lane));
      }
    }
    awaitRows();
    Set<Topic> repeating = awaitSilence();
    losses.read(cluster.answering());
    List<String> ofDeliveries = new ArrayList<>();
    stored.forEach(
        (topic, rows) ->
            ofDeliveries.addAll(
                checker.check(
                    new Checker.Rest(
                        topic,
                        rows,
                        losses.of(topic.name()),
                        repeating.contains(topic),
                        // Asking costs a JVM for each node, and one answer is enough.
                        () -> ofDeliveries.isEmpty() && isStatusOk(topic)))));
    return new Verdict(ofReplicas, ofDeliveries);
  }

  void report(Findings findings) {
    findings.expectAtLeast("rows stored", stored.values().stream().mapToLong(List::size).sum(), 1);
    findings.note(
        "rows not acknowledged",
        workload.lanes().stream().mapToLong(Lane::unacknowledgedRows).sum());
    findings.note(
        "of those, rows in only one replica",
        replicaCheckers.values().stream().mapToLong(ReplicaChecker::strayRows).sum());
    findings.expect(
        "acknowledged rows that a replica lacked",
        replicaCheckers.values().stream().mapToLong(ReplicaChecker::lackingRows).sum(),
        0);
    findings.expect("rows lost in silence", checker.silentRows(), 0);
    findings.note("rows lost, and counted", checker.countedRows());
    findings.note("rows repeated", history.repeats());
  }

  private Replicas read(Lane lane) {
    return Replicas.read(cluster, lane.region().database());
  }

  private Replicas awaitReplication(Lane lane, List<Row> acknowledged) {
    return Replicas.settled(
        cluster,
        lane.region().database(),
        REPLICATION,
        replicas -> replicaCheckers.get(lane).newlyLacking(replicas, acknowledged).isEmpty());
  }

  /** A query would return the leader's rows. */
  private void noteStored(Lane lane, Replicas replicas) {
    Node leader = lane.region().awaitLeader();
    Set<Row> rows =
        replicas.all().stream()
            .filter(replica -> replica.node().equals(leader))
            .findAny()
            .orElseThrow(() -> new IllegalStateException(leader + " is not among " + replicas))
            .rows();
    for (Topic topic : lane.topics()) {
      stored.put(
          topic, rows.stream().filter(row -> topic.devices().contains(row.device())).toList());
    }
  }

  /** Until nothing is owed but what Weir has counted, or nothing has come for the patience. */
  private void awaitRows() {
    List<Row> rows = new ArrayList<>();
    stored.values().forEach(own -> rows.addAll(checker.owed(own)));
    Supplier<Integer> owed =
        () -> {
          rows.removeIf(history::isDelivered);
          return rows.size();
        };
    long lastProgress = System.nanoTime();
    boolean asked = false;
    while (owed.get() > 0 && Wait.since(lastProgress).compareTo(bench.patience()) < 0) {
      int before = owed.get();
      workload.flush();
      if (Wait.until(LOOK_EVERY, owed, left -> left == 0) < before) {
        lastProgress = System.nanoTime();
        asked = false;
      } else if (!asked && Wait.since(lastProgress).compareTo(COUNTED_AFTER) > 0) {
        asked = true;
        if (isAllAccountedFor()) {
          return;
        }
      }
    }
  }

  private boolean isAllAccountedFor() {
    losses.read(cluster.answering());
    return stored.keySet().stream()
        .allMatch(one -> checker.isAccountedFor(one, stored.get(one), losses.of(one.name())));
  }

  /** Returns the topics that never fell silent, although nothing is being written. */
  private Set<Topic> awaitSilence() {
    Set<Topic> busy = new HashSet<>(stored.keySet());
    Wait.until(
        bench.patience(),
        () -> {
          Map<Topic, Long> before = new HashMap<>();
          busy.forEach(topic -> before.put(topic, history.receiptCount(topic.devices())));
          Wait.sleep(Bench.QUIET);
          busy.removeIf(topic -> history.receiptCount(topic.devices()) == before.get(topic));
          return busy.isEmpty();
        });
    return busy;
  }

  /** Exit codes 1 and 2 are alarms. A node that does not know the topic gives 3. */
  private boolean isStatusOk(Topic topic) {
    return cluster.side() == Side.WEIR
        && cluster.answering().stream()
            .map(node -> WeirCommand.on(node, "status", "--check", "--topic", topic.name()))
            .noneMatch(run -> run.exitCode() == 1 || run.exitCode() == 2);
  }
}
