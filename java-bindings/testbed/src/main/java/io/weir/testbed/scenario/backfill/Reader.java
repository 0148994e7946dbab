package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.losses.Alarms;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A consumer that enters its rows in the ledger, and notes each device's order. */
final class Reader {
  final Consumer consumer;
  private final Bench bench;
  private final Set<Row> seen = new HashSet<>();
  private final Map<String, Long> newest = new HashMap<>();
  private long late;

  Reader(Bench bench, Consumer consumer) {
    this.bench = bench;
    this.consumer = consumer;
  }

  static Reader of(Bench bench, String topic) {
    return new Reader(bench, bench.consumer(bench.settings("reader").attentive(), topic));
  }

  static Reader ofTables(Bench bench, String topic) {
    return new Reader(
        bench, bench.subscribe(Consumer.pullTables(bench.settings("reader").attentive()), topic));
  }

  /** Polls and commits until no row is missing, or none comes. */
  void drain() {
    drainUntil(0);
  }

  /** A poll or a commit that fails, as while a node is down, is tried again. */
  void drainUntil(long missing) {
    long lastProgress = System.nanoTime();
    while (bench.ledger().missing() > missing
        && Wait.since(lastProgress).compareTo(bench.patience()) < 0) {
      long before = bench.ledger().missing();
      pollOnce();
      if (bench.ledger().missing() < before) {
        lastProgress = System.nanoTime();
      }
    }
  }

  /** Drains, and then polls until nothing has come for a while. */
  void drainFully() {
    drain();
    long start = System.nanoTime();
    while (pollOnce() && Wait.since(start).compareTo(bench.patience()) < 0) {}
  }

  /** Returns whether anything came. */
  private boolean pollOnce() {
    try {
      List<Delivery> deliveries = consumer.poll(Bench.QUIET);
      deliveries.forEach(delivery -> delivery.rows().forEach(this::note));
      bench.accept(consumer, deliveries);
      return !deliveries.isEmpty();
    } catch (IllegalStateException nodeIsAway) {
      Wait.sleep(Bench.QUIET.dividedBy(10));
      return true;
    }
  }

  private void note(Row row) {
    if (seen.add(row) && newest.merge(row.device(), row.time(), Math::max) > row.time()) {
      late++;
    }
  }

  /** Every row has come, each device's in order, with at most that many repeats and no alarm. */
  void expectAll(long mostRepeats, Findings findings) {
    findings.expectAllRows(bench.ledger());
    findings.expect("rows out of their device's order", late, 0);
    findings.expectAtMost("rows repeated", bench.ledger().repeated(), mostRepeats);
    new Alarms(bench).expectNone(findings);
  }
}
