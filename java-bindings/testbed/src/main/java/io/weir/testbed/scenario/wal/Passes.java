package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import java.time.Duration;
import java.util.List;

/** Reading rows a second time, after a seek. */
final class Passes {
  private Passes() {}

  /** Seeks to the beginning, so that all comes from the WAL. Returns the ledger of that pass. */
  static Ledger rewind(Consumer consumer, String topic, List<Row> rows) {
    Ledger again = new Ledger();
    again.expect(rows);
    consumer.seekToBeginning(topic);
    return again;
  }

  static void accept(Consumer consumer, List<Delivery> deliveries, Ledger ledger) {
    deliveries.forEach(one -> ledger.receive(consumer.name(), one.region(), one.rows()));
    consumer.commit(deliveries);
  }

  /** Polls and commits until no row is missing, or none comes. A node may be down meanwhile. */
  static void drain(Bench bench, Consumer consumer, Ledger ledger) {
    Wait.whileFalling(
        bench.patience(),
        () -> {
          try {
            accept(consumer, consumer.poll(Duration.ofSeconds(1)), ledger);
          } catch (IllegalStateException nodeIsDown) {
            // The client finds its nodes again by itself.
          }
          return ledger.missing();
        });
  }
}
