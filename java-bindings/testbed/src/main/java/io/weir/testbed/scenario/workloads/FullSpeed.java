package io.weir.testbed.scenario.workloads;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Style;
import io.weir.testbed.client.TableConsumers;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One style of writes, with no pause and no flush, while a pull and a push consumer keep up. Each
 * has a group of its own and commits by itself. All settings are the defaults.
 */
public record FullSpeed(Mode mode, Style style) implements Scenario {
  private static final Load.Shape SHAPE = new Load.Shape(20, 5);
  private static final Duration POLL = Duration.ofSeconds(1);

  @Override
  public String work() {
    return "%d calls of %s without a pause, a %s topic"
        .formatted(calls(), style.words(), mode.kind());
  }

  @Override
  public Setup setup() {
    return Setups.DEFAULTS;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    boolean tables = style.isTableModel();
    String database = tables ? bench.tableDatabase("a") : bench.database("a");
    Ledger pulled = bench.ledger();
    Ledger pushed = new Ledger();
    try (Load load =
        new Load(
            bench.cluster(),
            style,
            database,
            SHAPE,
            call -> List.of(pulled, pushed).forEach(ledger -> ledger.enter(call)))) {
      String topic = tables ? bench.tableTopic("all", mode, database) : bench.topic(mode);
      Runnable stopPulling = pull(bench, topic);
      push(bench, topic, pushed);
      long start = System.nanoTime();
      load.write(calls());
      findings.note("written in (ms)", Wait.since(start).toMillis());
      if (mode == Mode.LIVE) {
        // A pipe may hand rows over only once their file is closed.
        bench.flush();
      }
      Wait.whileFalling(bench.patience(), () -> pulled.missing() + pushed.missing());
      findings.note("read in (ms)", Wait.since(start).toMillis());
      stopPulling.run();
      findings.expectAllRows(pulled);
      findings.expect("rows not pushed", pushed.missing(), 0);
      findings.expect("rows pushed that were not written", pushed.foreign(), 0);
      findings.note("rows repeated", pulled.repeated() + pushed.repeated());
      findings.expect(
          "rows not stored",
          Replicas.read(bench.cluster(), database).lacking(load.acknowledged()).size(),
          0);
    }
  }

  /** A pipe takes several times as long for each row. */
  private int calls() {
    return mode == Mode.CONSENSUS ? 300 : 100;
  }

  /** Returns what ends the polling, and throws what a poll has thrown. */
  private Runnable pull(Bench bench, String topic) {
    ConsumerSettings settings = bench.settings("pull").autoCommit();
    Consumer consumer =
        bench.subscribe(
            style.isTableModel() ? Consumer.pullTables(settings) : Consumer.pull(settings), topic);
    AtomicBoolean stopped = new AtomicBoolean();
    bench.atEnd(() -> stopped.set(true));
    CompletableFuture<Void> polling =
        CompletableFuture.runAsync(
            () -> {
              while (!stopped.get()) {
                consumer.poll(POLL).forEach(one -> enter(bench.ledger(), one));
              }
            },
            task -> new Thread(task).start());
    return () -> {
      stopped.set(true);
      polling.join();
    };
  }

  private void push(Bench bench, String topic, Ledger ledger) {
    ConsumerSettings settings = bench.settings("push").group(bench.group() + "_push");
    if (style.isTableModel()) {
      bench.atEnd(TableConsumers.push(settings, topic, one -> enter(ledger, one)));
    } else {
      bench.subscribe(Consumer.push(settings, one -> enter(ledger, one)), topic);
    }
  }

  private static void enter(Ledger ledger, Delivery delivery) {
    ledger.receive("reader", delivery.region(), delivery.rows());
  }
}
