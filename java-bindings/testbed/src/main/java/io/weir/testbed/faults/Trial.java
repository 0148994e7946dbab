package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Network;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.util.List;
import java.util.stream.Stream;

/** One cluster's way through episodes. What is wrong is printed as it is found. */
final class Trial implements AutoCloseable {
  private final Cluster cluster;
  private final Workload workload;
  private final Consumers consumers;
  private final Nemesis nemesis;
  private final Audit audit;
  private long faults;
  private long wrong;
  private boolean over;

  Trial(Bench bench, long seed, boolean keepsOrder) {
    cluster = bench.cluster();
    History history = new History();
    workload = new Workload(bench, history, keepsOrder);
    List<String> topics = workload.topics().stream().map(Topic::name).toList();
    // IoTDB drops a subscription with its last consumer. This one stays, and never polls.
    bench.consumer(bench.settings("keeper").neverTimedOut(), topics.toArray(String[]::new));
    consumers = new Consumers(bench, topics, history, seed);
    LossCounts losses = new LossCounts(cluster, bench.group());
    nemesis = new Nemesis(cluster, workload, consumers, losses);
    audit = new Audit(bench, history, workload, losses);
  }

  void warmUp() {
    consumers.heal();
    workload.warmUp();
    restAndCheck();
  }

  void play(Episode episode) {
    if (episode.backlog()) {
      consumers.stopPolling();
    }
    for (Episode.Step step : episode.steps()) {
      if (step.fault().isPartition() && !Network.isOwn()) {
        System.out.println("SKIPPED: " + step.fault().label() + " needs root, and `nft`");
      } else {
        strike(step, workload.lanes().get(episode.region()));
      }
    }
    if (episode.writesAfter()) {
      workload.write();
    }
    workload.stopWriting();
    if (episode.steps().stream().anyMatch(step -> step.fault().canUnsubscribe())) {
      consumers.restartAll();
    }
    consumers.heal();
    restAndCheck();
    if (!over && cluster.answering().size() < cluster.dataNodes().size()) {
      cluster.revive();
      restAndCheck();
    }
  }

  /** Ends the trial for a reason that no check has found. */
  void abandon(String why) {
    note("the run could not go on: " + why);
    over = true;
  }

  boolean isOver() {
    return over;
  }

  boolean isAllWell() {
    return wrong == 0;
  }

  void report(Findings findings) {
    findings.note("faults", faults);
    audit.report(findings);
    findings.expect("things wrong", wrong, 0);
  }

  private void strike(Episode.Step step, Lane lane) {
    if (step.writing()) {
      workload.write();
    } else {
      workload.stopWriting();
    }
    List<Node> before = workload.leaders();
    long start = System.nanoTime();
    faults++;
    nemesis.inflict(step.fault(), lane);
    System.out.printf(
        "           %s, %d s: leaders %s, then %s%n",
        step.fault().label(), Wait.since(start).toSeconds(), before, workload.leaders());
  }

  /** Replicas are compared over the whole schedule, on both sides. Stock loses rows all along. */
  private void restAndCheck() {
    Audit.Verdict verdict = audit.restAndCheck();
    Stream.concat(verdict.replicas().stream(), verdict.deliveries().stream()).forEach(this::note);
    over = cluster.side() == Side.WEIR && !verdict.deliveries().isEmpty();
  }

  private void note(String line) {
    wrong++;
    System.out.println("WRONG: " + line);
  }

  @Override
  public void close() {
    consumers.close();
  }
}
