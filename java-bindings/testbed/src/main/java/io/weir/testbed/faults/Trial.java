package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Network;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One cluster's way through episodes. What is wrong is printed as it is found. */
final class Trial implements AutoCloseable {
  /** An audit takes as long as a fault or two. */
  private static final int FAULTS_BETWEEN_AUDITS = 10;

  private static final int MOST_CLUES = 8;

  private final Cluster cluster;
  private final Timeline timeline;
  private final History history = new History();
  private final Workload workload;
  private final Consumers consumers;
  private final Nemesis nemesis;
  private final Audit audit;
  private final List<Problem> problems = new ArrayList<>();
  private final List<Path> evidence = new ArrayList<>();
  private int auditedFaults;
  private boolean over;

  Trial(Bench bench, Timeline timeline, long seed, Ordering ordering) {
    this.timeline = timeline;
    cluster = bench.cluster();
    workload = new Workload(bench, history, ordering != Ordering.NONE);
    // With one event out at a time, each would wait for the timer of auto-commit.
    consumers = new Consumers(bench, workload.groups(), seed, ordering != Ordering.STRICT);
    nemesis = new Nemesis(bench, workload, consumers);
    audit = new Audit(bench, history, workload, consumers, ordering);
  }

  /** A group is owed the rows from its subscription on. */
  void subscribe() {
    cluster.answering().forEach(Node::giveWay);
    consumers.heal();
    consumers.awaitObeying();
  }

  /** It begins while the cluster and the consumers still recover from the last one. */
  void play(Episode episode) {
    if (timeline.faults() - auditedFaults >= FAULTS_BETWEEN_AUDITS) {
      restAndCheck(false);
    }
    if (over) {
      return;
    }
    timeline.say(episode.toString());
    workload.write();
    consumers.awaitObeying();
    if (episode.backlog()) {
      consumers.stopPolling();
    }
    Lane lane = workload.lanes().get(episode.region() % workload.lanes().size());
    for (Episode.Step step : episode.steps()) {
      if (step.fault().isPartition() && !Network.isOwn()) {
        timeline.say("SKIPPED: " + step.fault().label() + " needs root, and `nft`");
      } else {
        strike(step, lane);
      }
    }
    if (episode.writesAfter()) {
      workload.write();
    }
    consumers.heal();
    if (!cluster.answering().equals(cluster.dataNodes())) {
      restAndCheck(false);
      cluster.revive();
    }
  }

  void finish() {
    if (!over) {
      restAndCheck(true);
    }
  }

  /** Ends the trial for a reason that no check has found. */
  void abandon(String why) {
    note(List.of(Problem.ofDelivery("the run could not go on: " + why)));
    over = true;
  }

  boolean isOver() {
    return over;
  }

  void report(Findings findings) {
    findings.note("faults", timeline.faults());
    audit.report(findings);
    findings.expect(
        "things wrong, but for the replicas",
        problems.stream().filter(problem -> problem.kind() != Problem.Kind.REPLICAS).count(),
        0);
    if (!evidence.isEmpty()) {
      System.out.println("The nodes' logs, data and status at each failure are in " + evidence);
    }
  }

  private void strike(Episode.Step step, Lane lane) {
    cluster.answering().forEach(Node::giveWay);
    workload.write();
    if (!step.writing()) {
      workload.stopWriting();
    }
    String before = lane + " " + lane.region().roles();
    Instant start = Instant.now();
    Nemesis.Outcome outcome = nemesis.inflict(step.fault(), lane);
    timeline.add(
        step.fault().label(),
        start,
        Instant.now(),
        "%s, then %s%s".formatted(before, lane.region().roles(), outcome.remark()));
    note(outcome.problems());
  }

  /** Stock loses rows all along, and goes on so that its replicas meet the whole schedule. */
  private void restAndCheck(boolean last) {
    long start = System.nanoTime();
    workload.stopWriting();
    consumers.awaitObeying();
    List<Problem> found = audit.restAndCheck(last);
    auditedFaults = timeline.faults();
    timeline.say(
        "%s after %d faults, %d s: %s"
            .formatted(
                last ? "Last audit" : "Audit",
                auditedFaults,
                Wait.since(start).toSeconds(),
                audit.standing()));
    note(found);
    over =
        cluster.side() == Side.WEIR
            && found.stream().anyMatch(problem -> problem.kind() == Problem.Kind.LOSS);
  }

  private void note(List<Problem> found) {
    if (found.isEmpty()) {
      return;
    }
    problems.addAll(found);
    Diagnosis diagnosis = new Diagnosis(history, timeline, audit.replicas());
    List<String> report = new ArrayList<>(timeline.since(Instant.EPOCH));
    for (Problem problem : found) {
      String headline =
          (problem.kind() == Problem.Kind.REPLICAS ? "REPLICAS: " : "WRONG: ") + problem.words();
      System.out.println(headline);
      Stream.concat(
              problem.clues().stream().limit(MOST_CLUES),
              diagnosis.summary(problem.rows()).stream())
          .forEach(line -> System.out.println("    " + line));
      report.add(headline);
      report.addAll(problem.clues());
      problem.rows().forEach(row -> report.add(diagnosis.details(row)));
    }
    evidence.add(Evidence.keep(cluster, report));
    System.out.println(
        "Each such row, and the nodes' folders: " + evidence.get(evidence.size() - 1));
  }

  @Override
  public void close() {
    consumers.close();
  }
}
