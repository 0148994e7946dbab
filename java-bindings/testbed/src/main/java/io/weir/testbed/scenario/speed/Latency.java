package io.weir.testbed.scenario.speed;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The time from the start of a row's write until a consumer has it. */
public record Latency(Mode mode, int nodes, int rows, int longestGapMs, boolean autoCommit)
    implements Scenario {
  private static final int WARM_UP_ROWS = 100;
  private static final int WARM_UP_GAP_MS = 20;
  private static final Duration POLL = Duration.ofSeconds(10);

  @Override
  public String work() {
    return "Write to consumer: %d single rows up to %d ms apart, %s, %s (%s)"
        .formatted(
            rows,
            longestGapMs,
            nodes == 1 ? "one node" : nodes + " nodes",
            autoCommit ? "auto-commit" : "a commit after each poll",
            mode.kind());
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withDataNodes(nodes).withTiming();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    ConsumerSettings settings = bench.settings("reader");
    Consumer consumer =
        bench.consumer(autoCommit ? settings.autoCommit() : settings, bench.topic(mode));
    Map<Row, Long> arrivals = new ConcurrentHashMap<>();
    CompletableFuture<Void> reading =
        CompletableFuture.runAsync(
            () -> read(consumer, bench, arrivals), task -> new Thread(task).start());
    write(bench, device, WARM_UP_ROWS, WARM_UP_GAP_MS);
    bench.awaitRows();
    Map<Row, Long> starts = write(bench, device, rows, longestGapMs);
    reading.join();

    long[] micros =
        starts.entrySet().stream()
            .filter(start -> arrivals.containsKey(start.getKey()))
            .mapToLong(start -> (arrivals.get(start.getKey()) - start.getValue()) / 1000)
            .sorted()
            .toArray();
    findings.expectEachRowOnce(bench.ledger());
    for (int percent : micros.length == 0 ? new int[0] : new int[] {50, 95}) {
      findings.note(
          "p" + percent + " (ms)",
          Math.round(micros[micros.length * percent / 100] / 100.0) / 10.0);
    }
  }

  /** The gaps are the same on both sides. */
  private static Map<Row, Long> write(Bench bench, String device, int count, int longestGapMs) {
    Map<Row, Long> starts = new HashMap<>();
    Random gaps = new Random(1);
    for (int row = 0; row < count; row++) {
      Wait.sleep(Duration.ofMillis(gaps.nextInt(longestGapMs)));
      long start = System.nanoTime();
      starts.put(bench.write(device, 1, Long.BYTES).get(0), start);
    }
    return starts;
  }

  private void read(Consumer consumer, Bench bench, Map<Row, Long> arrivals) {
    while (arrivals.size() < WARM_UP_ROWS + rows) {
      List<Delivery> events = consumer.poll(POLL);
      long now = System.nanoTime();
      if (events.isEmpty()) {
        return;
      }
      for (Delivery event : events) {
        event.rows().forEach(row -> arrivals.putIfAbsent(row, now));
        bench.ledger().receive(consumer.name(), event.region(), event.rows());
      }
      if (!autoCommit) {
        consumer.commit(events);
      }
    }
  }
}
