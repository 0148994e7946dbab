package io.weir.testbed.scenario;

import static java.util.Collections.max;
import static java.util.Collections.min;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Journal;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Consumers of one topic that take time over each row, each on a thread of its own. */
public final class Workers {
  public static final Duration ROW_TIME = Duration.ofMillis(1);

  /** How a consumer polls and commits. */
  public enum Habit {
    AUTO_COMMIT(1),
    COMMIT_EACH(1),
    /** It polls several times, works through all of that, and commits. */
    COLLECT(3);

    private final int responses;

    Habit(int responses) {
      this.responses = responses;
    }
  }

  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int ROWS_IN_ENTRY = 10;

  private record Run(AtomicBoolean stop, CompletableFuture<Void> ended) {}

  private final Bench bench;
  private final String topic;
  private final Habit habit;
  private final Journal journal = new Journal();
  private final Map<String, Consumer> consumers = new ConcurrentHashMap<>();
  private final Map<String, Run> runs = new ConcurrentHashMap<>();
  private Function<ConsumerSettings, Consumer> opener = Consumer::pull;

  public Workers(Bench bench, String topic, Habit habit) {
    this.bench = bench;
    this.topic = topic;
    this.habit = habit;
    bench.atEnd(this::closeAll);
  }

  /** For a topic of the table model. */
  public Workers ofTables() {
    opener = Consumer::pullTables;
    return this;
  }

  public Workers withFrame(int bytes) {
    opener = opener.compose(settings -> settings.frame(bytes));
    return this;
  }

  /** Makes that many Regions, and returns a device in each. */
  public static List<String> regions(Bench bench, int count) {
    return IntStream.range(0, count).mapToObj(number -> bench.region("a" + number)).toList();
  }

  /** Writes that many rows to each device, ten in an entry. */
  public static void writeBacklog(Bench bench, List<String> devices, int rows) {
    for (int written = 0; written < rows; written += ROWS_IN_ENTRY) {
      devices.forEach(device -> bench.write(device, ROWS_IN_ENTRY, Long.BYTES));
    }
  }

  public Journal journal() {
    return journal;
  }

  /** The consumer subscribes, and does not poll yet. */
  public Consumer subscribe(String name) {
    ConsumerSettings settings = bench.settings(name);
    return add(opener.apply(habit == Habit.AUTO_COMMIT ? settings.autoCommit() : settings));
  }

  /** Adds a push consumer, whose listener throws when it comes to such a row. */
  public void listen(String name, Duration rowTime, Predicate<Row> fails) {
    add(Consumer.push(bench.settings(name), event -> work(name, List.of(event), rowTime, fails)));
  }

  private Consumer add(Consumer consumer) {
    consumers.put(consumer.name(), consumer);
    consumer.subscribe(topic);
    return consumer;
  }

  public void start(String name, Duration rowTime) {
    Consumer consumer = consumers.get(name);
    AtomicBoolean stop = new AtomicBoolean();
    Runnable work =
        () -> {
          while (!stop.get()) {
            pollAndWork(consumer, rowTime);
          }
        };
    runs.put(
        name, new Run(stop, CompletableFuture.runAsync(work, task -> new Thread(task).start())));
  }

  /** Returns when all poll, and the Regions have settled among them. */
  public void startAll(List<String> names) {
    names.forEach(this::subscribe);
    names.forEach(name -> start(name, ROW_TIME));
    Wait.sleep(Bench.QUIET);
  }

  private void pollAndWork(Consumer consumer, Duration rowTime) {
    List<Delivery> events = new ArrayList<>();
    for (int polls = 0; polls < habit.responses; polls++) {
      List<Delivery> response = consumer.poll(polls == 0 ? POLL : POLL.dividedBy(10));
      if (response.isEmpty()) {
        break;
      }
      events.addAll(response);
    }
    work(consumer.name(), events, rowTime, row -> false);
    if (habit != Habit.AUTO_COMMIT && !events.isEmpty()) {
      consumer.commit(events);
    }
  }

  private void work(String name, List<Delivery> events, Duration rowTime, Predicate<Row> fails) {
    long deadline = System.nanoTime();
    for (Delivery event : events) {
      List<Row> rows = event.rows();
      for (int at = 0; at < rows.size(); at++) {
        if (fails.test(rows.get(at))) {
          journal.failed(name, rows.subList(at, rows.size()));
          throw new IllegalStateException("the listener fails on " + rows.get(at));
        }
        deadline += rowTime.toNanos();
        Wait.sleepUntil(deadline);
        journal.done(name, rows.get(at));
      }
      bench.ledger().receive(name, event.region(), rows);
    }
  }

  /** They finish their responses, and poll no more. What one has thrown is thrown here. */
  public void pause(Collection<String> names) {
    List<Run> ending = names.stream().filter(runs::containsKey).map(runs::remove).toList();
    ending.forEach(run -> run.stop.set(true));
    ending.forEach(run -> run.ended.join());
  }

  /** It finishes its response, and closes. */
  public void close(String name) {
    try {
      pause(List.of(name));
    } finally {
      consumers.remove(name).close();
    }
  }

  private void closeAll() {
    runs.values().forEach(run -> run.stop.set(true));
    for (String name : List.copyOf(consumers.keySet())) {
      try {
        close(name);
      } catch (RuntimeException clusterHasEnded) {
        if (!bench.cluster().isStopped()) {
          throw clusterHasEnded;
        }
      }
    }
  }

  /** Waits for all rows and for the work in hand, and notes how long they took since then. */
  public void noteTimeToFinish(long startNanos, Findings findings) {
    bench.awaitRows();
    if (bench.ledger().missing() == 0) {
      awaitRepeats();
    }
    pause(Set.copyOf(runs.keySet()));
    Collection<Long> shares = journal.shares().values();
    findings.note(
        "last row after (ms)", shares.isEmpty() ? null : journal.since(startNanos).toMillis());
    findings.note(
        "rows by consumer",
        shares.size() > 6 ? min(shares) + " to " + max(shares) : shares.toString());
  }

  /** A row that comes again is followed by the later ones of its device, which takes time. */
  private void awaitRepeats() {
    Set<Row> written = bench.ledger().writtenRows();
    Supplier<Boolean> settled =
        () -> journal.staleDevices(written) + journal.devicesWithoutPass(written) == 0;
    if (bench.ledger().repeated() > 0 || !settled.get()) {
      Wait.until(
          bench.cluster().side() == Side.WEIR ? bench.patience() : Duration.ZERO,
          () -> {
            long before = bench.ledger().repeated();
            Wait.sleep(Bench.QUIET);
            return bench.ledger().repeated() == before && settled.get();
          });
    }
  }

  /** Every row was worked on, and each device's in order. */
  public void expectOrder(Findings findings) {
    Set<Row> written = bench.ledger().writtenRows();
    findings.expect("rows first out of their device's order", journal.outOfOrder(), 0);
    findings.expect("devices not on their newest value", journal.staleDevices(written), 0);
    findings.expect("devices with no pass in order", journal.devicesWithoutPass(written), 0);
    findings.expectAllRows(bench.ledger());
  }

  /** The same, and none came twice. */
  public void expectOrderAndNoRepeats(Findings findings) {
    expectOrder(findings);
    findings.expect("rows repeated", bench.ledger().repeated(), 0);
  }
}
