package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** Lets the cluster come to rest, and has the checkers judge its replicas and its deliveries. */
final class Audit {
  /** Reading the replicas flushes them, which must not be what makes rows come. */
  private static final Duration BEFORE_FLUSH = Duration.ofSeconds(10);

  private static final Duration LOOK_EVERY = Duration.ofMillis(400);

  private final Bench bench;
  private final Workload workload;
  private final Consumers consumers;
  private final ReplicaAudit replicas;
  private final LossCounts losses;
  private final Map<Group, Checker> checkers = new LinkedHashMap<>();

  /** A row stays owed when a fault removes the only replica that has it. */
  private final Set<Row> stored = new HashSet<>();

  Audit(Bench bench, History history, Workload workload, Consumers consumers, Ordering ordering) {
    this.bench = bench;
    this.workload = workload;
    this.consumers = consumers;
    replicas = new ReplicaAudit(bench.cluster(), workload.lanes());
    losses = new LossCounts(bench.cluster());
    workload.groups().forEach(group -> checkers.put(group, new Checker(history, group, ordering)));
  }

  /**
   * The writes must have stopped, and the consumers must poll. A row that its leader lacks may be
   * on its way there, so only the last audit asks for it.
   */
  List<Problem> restAndCheck(boolean last) {
    if (Host.isAtLeast2012()) {
      awaitRows(
          workload.lanes().stream().flatMap(lane -> lane.acknowledged().stream()).toList(),
          BEFORE_FLUSH);
    }
    List<Problem> problems = new ArrayList<>(replicas.check(last));
    Set<Row> storedNow = replicas.stored();
    stored.addAll(storedNow);
    Set<Row> due = last ? stored : storedNow;
    for (Replicas some : replicas.replicas()) {
      Set<Row> differing = some.differing();
      checkers.values().forEach(checker -> checker.heldUp(differing));
    }
    if (!last) {
      due.removeAll(replicas.notAtLeaders());
    }
    awaitRows(due, bench.patience());
    if (!Wait.until(bench.patience(), this::isSilent)) {
      problems.add(Problem.ofDelivery("committed rows come again without end"));
    }
    checkers.forEach(
        (group, checker) ->
            checker
                .check(due)
                .forEach((flaw, rows) -> problems.addAll(describe(group, flaw, rows))));
    consumers.unsubscribed().forEach(words -> problems.add(Problem.ofDelivery(words)));
    losses.check().ifPresent(problems::add);
    return problems;
  }

  Collection<Replicas> replicas() {
    return replicas.replicas();
  }

  /** The figures so far, for a line of progress. */
  String standing() {
    return "%d rows stored, %d not delivered, %d repeated"
        .formatted(stored.size(), undelivered(), repeats());
  }

  void report(Findings findings) {
    findings.expectAtLeast("rows stored", stored.size(), 1);
    findings.expect("stored rows not delivered, over all groups", undelivered(), 0);
    findings.note("rows repeated", repeats());
    findings.note(
        "rows worked on beside another consumer of their Region",
        checkers.values().stream().mapToLong(Checker::sharedRows).sum());
    findings.note(
        "ends of devices that were judged",
        checkers.values().stream().mapToLong(Checker::judgedEnds).sum());
    losses.report(findings);
    replicas.report(findings);
  }

  private long undelivered() {
    return checkers.values().stream().mapToLong(one -> one.undelivered(stored).size()).sum();
  }

  private long repeats() {
    return checkers.keySet().stream().mapToLong(group -> group.deliveries().repeats()).sum();
  }

  private List<Problem> describe(Group group, Checker.Flaw flaw, List<Row> rows) {
    boolean missing = flaw == Checker.Flaw.MISSING;
    Problem problem =
        new Problem(
            missing ? Problem.Kind.LOSS : Problem.Kind.DELIVERY,
            "group %s: %d rows %s".formatted(group.name(), rows.size(), flaw.words),
            rows,
            checkers.get(group).overtakings(rows));
    return missing && isStatusOk(group)
        ? List.of(problem, Problem.ofDelivery("status was OK while those rows were owed"))
        : List.of(problem);
  }

  /** Until none is owed, or none has come for that long. */
  private void awaitRows(Collection<Row> rows, Duration patience) {
    Map<Checker, List<Row>> owed = new HashMap<>();
    checkers.values().forEach(checker -> owed.put(checker, checker.owed(rows)));
    Wait.whileFalling(
        patience,
        () -> {
          Wait.sleep(LOOK_EVERY);
          owed.replaceAll(Checker::owed);
          return owed.values().stream().mapToLong(List::size).sum();
        });
  }

  private boolean isSilent() {
    LongSupplier receipts =
        () -> checkers.keySet().stream().mapToLong(group -> group.deliveries().receipts()).sum();
    long before = receipts.getAsLong();
    Wait.sleep(Bench.QUIET);
    return receipts.getAsLong() == before;
  }

  /** Exit codes 1 and 2 are alarms. A node that does not know the group gives 3. */
  private boolean isStatusOk(Group group) {
    return bench.cluster().side() == Side.WEIR
        && bench.cluster().answering().stream()
            .map(node -> WeirCommand.check(node, group.name()))
            .noneMatch(run -> run.exitCode() == 1 || run.exitCode() == 2);
  }
}
