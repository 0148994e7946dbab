package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Bulk;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** How fast a large backfill is, what heap it takes, and what it costs the node's writes. */
public record LargeBackfill() implements Scenario {
  private static final long ROWS = 20_000_000;
  private static final int DEVICES = 100;
  private static final int HEAP_SAMPLES = 5;
  private static final int ROUNDS = 6;
  private static final Duration ROUND = Duration.ofSeconds(8);

  /** Backfill looks at the machine's load once a second, and reads some events ahead. */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  @Override
  public String work() {
    return "20 million rows of 3 values from the files, on a heap of 2 GB";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withHeapGib(2).withTiming();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    operator.startFromBeginning();
    String database = bench.database("a");
    Bulk stored = new Bulk(database, DEVICES, 1_000);
    while (stored.written() < ROWS) {
      stored.write(bench.sql());
    }
    bench.flush();
    long heapBefore = Readings.liveHeapMib(bench.node());
    String topic = bench.topic("a", Mode.CONSENSUS, database + ".**");
    long start = System.nanoTime();
    Consumer consumer = bench.consumer(bench.settings("reader").autoCommit(), topic);
    Duration paused = Duration.ZERO;
    long mostHeap = 0;
    for (int sample = 1; sample <= HEAP_SAMPLES; sample++) {
      boolean flowing = true;
      while (flowing && stored.received() < ROWS * sample / HEAP_SAMPLES) {
        List<Delivery> deliveries = consumer.poll(bench.patience());
        stored.receive(deliveries);
        flowing = !deliveries.isEmpty();
      }
      long pause = System.nanoTime();
      mostHeap = Math.max(mostHeap, Readings.liveHeapMib(bench.node()));
      paused = paused.plus(Wait.since(pause));
    }
    findings.expect("rows received", stored.received(), ROWS);
    findings.expect("rows out of their device's order", stored.skipped(), 0);
    findings.note("rows repeated", stored.repeated());
    findings.note(
        "rows a second", stored.received() * 1000 / Wait.since(start).minus(paused).toMillis());
    findings.note("live heap before (MiB)", heapBefore);
    findings.note("most live heap during it (MiB)", mostHeap);
    if (operator.hasWeir()) {
      compareWrites(bench, consumer, topic, findings);
    }
  }

  /** In turns, since the node's speed drifts as it flushes and compacts. */
  private static void compareWrites(
      Bench bench, Consumer consumer, String topic, Findings findings) {
    Bulk load = new Bulk(bench.database("b"), DEVICES, 100);
    long alone = 0;
    long beside = 0;
    long filled = 0;
    try (Sql sql = new Sql(bench.node())) {
      writeFor(load, sql, ROUND.multipliedBy(2));
      for (int round = 0; round < ROUNDS; round++) {
        consumer.seekToEnd(topic);
        writeFor(load, sql, SETTLING);
        alone += writeFor(load, sql, ROUND);
        new Operator(bench).replay(bench.node(), topic, "beginning");
        AtomicBoolean counting = new AtomicBoolean();
        AtomicBoolean reading = new AtomicBoolean(true);
        CompletableFuture<Long> rows =
            CompletableFuture.supplyAsync(
                () -> read(consumer, counting, reading), task -> new Thread(task).start());
        writeFor(load, sql, SETTLING);
        counting.set(true);
        beside += writeFor(load, sql, ROUND);
        reading.set(false);
        filled += rows.join();
      }
    }
    long seconds = ROUND.toSeconds() * ROUNDS;
    findings.note("rows written a second, flat out: alone", alone / seconds);
    findings.note("beside a backfill", beside / seconds);
    findings.expectAtLeast("which is (%)", 100 * beside / alone, 90);
    findings.expectAtLeast("rows filled a second meanwhile", filled / seconds, 1);
  }

  private static long read(Consumer consumer, AtomicBoolean counting, AtomicBoolean reading) {
    long rows = 0;
    while (reading.get()) {
      long some = Delivery.rowCount(consumer.poll(Duration.ofMillis(500)));
      rows += counting.get() ? some : 0;
    }
    return rows;
  }

  private static long writeFor(Bulk load, Sql sql, Duration time) {
    long before = load.written();
    for (long start = System.nanoTime(); Wait.since(start).compareTo(time) < 0; ) {
      load.write(sql);
    }
    return load.written() - before;
  }
}
