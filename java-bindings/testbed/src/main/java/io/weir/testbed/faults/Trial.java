package io.weir.testbed.faults;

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

/** One cluster's way through episodes. */
final class Trial implements AutoCloseable {
  private static final Duration LOOK_EVERY = Duration.ofSeconds(3);

  private final Bench bench;
  private final Cluster cluster;
  private final History history = new History();
  private final Checker checker = new Checker(history);
  private final Workload workload;
  private final Consumers consumers;
  private final LossCounts losses;
  private final Nemesis nemesis;
  private long storedRows;

  Trial(Bench bench, long seed, boolean keepsOrder) {
    this.bench = bench;
    cluster = bench.cluster();
    workload = new Workload(bench, history, keepsOrder);
    // IoTDB drops a subscription with its last consumer. This one stays, and never polls.
    bench.consumer(
        bench.settings("keeper").neverTimedOut(), workload.topics().toArray(String[]::new));
    consumers = new Consumers(bench, workload.topics(), history, seed);
    losses = new LossCounts(cluster, bench.group());
    nemesis = new Nemesis(cluster, workload, consumers, losses);
  }

  /** Like an episode, this returns what is wrong after it. */
  List<String> warmUp() {
    consumers.heal();
    workload.warmUp();
    return restAndCheck();
  }

  List<String> play(Episode episode) {
    if (episode.backlog()) {
      consumers.stopPolling();
    }
    for (Episode.Step step : episode.steps()) {
      if (step.writesBefore()) {
        workload.write();
      }
      List<Node> before = workload.leaders();
      nemesis.inflict(step.fault(), workload.lanes().get(episode.region()));
      System.out.printf(
          "           %s: leaders %s, then %s%n", step.fault().label(), before, workload.leaders());
    }
    if (episode.writesAfter()) {
      workload.write();
    }
    consumers.heal();
    List<String> wrong = restAndCheck();
    if (wrong.isEmpty() && cluster.answering().size() < cluster.dataNodes().size()) {
      cluster.revive();
      return restAndCheck();
    }
    return wrong;
  }

  void report(Findings findings) {
    findings.expectAtLeast("rows stored", storedRows, 1);
    findings.note("rows lost, and counted", checker.countedRows());
    findings.note("rows repeated", history.repeats());
    findings.note("batches that IoTDB refused", workload.refused());
  }

  private List<String> restAndCheck() {
    Map<Workload.Lane, Set<Row>> stored = new LinkedHashMap<>();
    workload.lanes().forEach(lane -> stored.put(lane, workload.stored(lane)));
    storedRows = stored.values().stream().mapToLong(Set::size).sum();
    awaitRest(stored);
    Set<Workload.Lane> repeating = awaitSilence();
    losses.read(cluster.answering());

    List<String> wrong = new ArrayList<>();
    stored.forEach(
        (lane, rows) -> {
          // Asking costs a JVM for each node, and the answer matters only if rows are owed.
          boolean statusOk = !checker.owed(rows).isEmpty() && isStatusOk(lane.topic());
          wrong.addAll(
              checker.check(
                  new Checker.Rest(
                      lane.device(),
                      rows,
                      losses.of(lane.topic()),
                      repeating.contains(lane),
                      statusOk)));
        });
    return wrong;
  }

  /** Until nothing is owed, or nothing has come for the whole patience. */
  private void awaitRest(Map<Workload.Lane, Set<Row>> stored) {
    Supplier<Long> owed =
        () -> stored.values().stream().mapToLong(rows -> checker.owed(rows).size()).sum();
    long lastProgress = System.nanoTime();
    while (owed.get() > 0 && Wait.since(lastProgress).compareTo(bench.patience()) < 0) {
      long before = owed.get();
      workload.flush();
      if (Wait.until(LOOK_EVERY, owed, left -> left == 0) < before) {
        lastProgress = System.nanoTime();
      }
    }
  }

  /** Returns the lanes that never fell silent, although nothing is being written. */
  private Set<Workload.Lane> awaitSilence() {
    Set<Workload.Lane> busy = new HashSet<>(workload.lanes());
    Wait.until(
        bench.patience(),
        () -> {
          Map<Workload.Lane, Long> before = new HashMap<>();
          busy.forEach(lane -> before.put(lane, history.receiptsOf(lane.device())));
          Wait.sleep(Bench.QUIET);
          busy.removeIf(lane -> history.receiptsOf(lane.device()) == before.get(lane));
          return busy.isEmpty();
        });
    return busy;
  }

  /** Exit codes 1 and 2 are alarms. A node that does not know the topic gives 3. */
  private boolean isStatusOk(String topic) {
    return cluster.side() == Side.WEIR
        && cluster.answering().stream()
            .map(node -> WeirCommand.on(node, "status", "--check", "--topic", topic).exitCode())
            .noneMatch(code -> code == 1 || code == 2);
  }

  @Override
  public void close() {
    consumers.close();
  }
}
