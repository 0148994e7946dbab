package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Consumers of one topic that take time over each row, each on a thread of its own. */
final class Workers {
  static final Duration ROW_TIME = Duration.ofMillis(1);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int ROWS_IN_ENTRY = 10;

  private record Worker(Consumer consumer, AtomicBoolean stop, CompletableFuture<Void> ended) {}

  private final Bench bench;
  private final String topic;
  private final boolean autoCommit;
  private final Map<String, Worker> byName = new HashMap<>();
  private final Map<String, Long> rowsByWorker = new ConcurrentHashMap<>();
  private final Map<String, String> readerByDevice = new ConcurrentHashMap<>();
  private final Map<String, Long> lastRowNanos = new ConcurrentHashMap<>();
  private final AtomicLong longestGapMs = new AtomicLong();

  Workers(Bench bench, String topic, boolean autoCommit) {
    this.bench = bench;
    this.topic = topic;
    this.autoCommit = autoCommit;
    bench.atEnd(this::closeAll);
  }

  /** Makes that many Regions, and returns a device in each. */
  static List<String> regions(Bench bench, int count) {
    return IntStream.range(0, count).mapToObj(number -> bench.region("a" + number)).toList();
  }

  /** Writes that many rows to each device, ten in an entry. */
  static void writeBacklog(Bench bench, List<String> devices, int rows) {
    for (int written = 0; written < rows; written += ROWS_IN_ENTRY) {
      devices.forEach(device -> bench.write(device, ROWS_IN_ENTRY, Long.BYTES));
    }
  }

  /** The consumer subscribes, and does not poll yet. */
  void subscribe(String name) {
    ConsumerSettings settings = bench.settings(name);
    Consumer consumer = Consumer.pull(autoCommit ? settings.autoCommit() : settings);
    consumer.subscribe(topic);
    byName.put(name, new Worker(consumer, new AtomicBoolean(), null));
  }

  void start(String name, Duration rowTime) {
    Worker idle = byName.get(name);
    Runnable work =
        () -> {
          while (!idle.stop.get()) {
            workThroughResponse(idle.consumer, rowTime);
          }
        };
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(work, task -> new Thread(task).start());
    byName.put(name, new Worker(idle.consumer, idle.stop, ended));
  }

  /** Returns when all poll, and the Regions have settled among them. */
  void startAll(List<String> names) {
    names.forEach(this::subscribe);
    names.forEach(name -> start(name, ROW_TIME));
    Wait.sleep(Bench.QUIET);
  }

  private void workThroughResponse(Consumer consumer, Duration rowTime) {
    List<Delivery> events = consumer.poll(POLL);
    for (Delivery event : events) {
      Wait.sleep(rowTime.multipliedBy(event.rows().size()));
      bench.ledger().receive(consumer.name(), event.region(), event.rows());
      rowsByWorker.merge(consumer.name(), (long) event.rows().size(), Long::sum);
      event.rows().stream().map(Row::device).distinct().forEach(device -> note(device, consumer));
    }
    if (!autoCommit) {
      consumer.commit(events);
    }
  }

  private void note(String device, Consumer reader) {
    readerByDevice.put(device, reader.name());
    Long before = lastRowNanos.put(device, System.nanoTime());
    if (before != null) {
      longestGapMs.accumulateAndGet(Wait.since(before).toMillis(), Math::max);
    }
  }

  /** It finishes its response, and closes. What it has thrown is thrown here. */
  void close(String name) {
    Worker worker = byName.remove(name);
    worker.stop.set(true);
    try {
      if (worker.ended != null) {
        worker.ended.join();
      }
    } finally {
      worker.consumer.close();
    }
  }

  private void closeAll() {
    byName.values().forEach(worker -> worker.stop.set(true));
    for (String name : List.copyOf(byName.keySet())) {
      try {
        close(name);
      } catch (RuntimeException clusterHasEnded) {
        if (!bench.cluster().isStopped()) {
          throw clusterHasEnded;
        }
      }
    }
  }

  /** Waits for all rows, and notes how long they took since then. */
  void noteTimeToFinish(long startNanos, Findings findings) {
    bench.awaitRows();
    findings.note(
        "done after (ms)",
        bench.ledger().missing() == 0 ? Wait.since(startNanos).toMillis() : null);
  }

  String lastReaderOf(String device) {
    return readerByDevice.get(device);
  }

  /** The rows that each has worked through since the last call. */
  Map<String, Long> takeShares() {
    Map<String, Long> shares = Map.copyOf(rowsByWorker);
    rowsByWorker.clear();
    return shares;
  }

  /** The longest time in which a Region gave no row, since its first. */
  long longestGapMs() {
    return longestGapMs.get();
  }
}
