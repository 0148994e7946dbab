package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** An event comes back while slow writes keep its rows in the asynchronous WAL's buffer. */
public record Trickle(Ending ending) implements Scenario {
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final int WARM_UP = 10;
  private static final Duration LEASE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(500);

  /** What becomes of the first reader. */
  public enum Ending {
    CLOSES,
    NACKS,
    DIES,
    IDLES
  }

  @Override
  public String work() {
    return "Two writes a second; a consumer reads, commits nothing and "
        + (ending == Ending.IDLES ? "lets its lease end" : ending.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, new Load.Shape(1, 1));
    String topic =
        ending == Ending.IDLES
            ? bench.topic(
                "all",
                Mode.CONSENSUS,
                database + ".**",
                "recycle-uncommitted-event-interval-ms",
                Long.toString(LEASE.toMillis()))
            : bench.topic(Mode.CONSENSUS);
    Consumer first = bench.consumer("first", topic);
    Consumer peer = bench.consumer("peer", topic);
    load.start(PAUSE);
    // In a queue's first seconds the WAL is read, which puts its buffer on disk.
    for (int response = 0; response < WARM_UP; response++) {
      first.commit(bench.read(first));
    }
    List<Delivery> abandoned = bench.read(first);
    findings.expectAtLeast("rows read and abandoned", Delivery.rowCount(abandoned), 1);

    switch (ending) {
      case CLOSES -> first.close();
      case NACKS -> first.nack(abandoned);
      case DIES -> first.cut();
      case IDLES -> Wait.sleep(LEASE);
    }
    long start = System.nanoTime();
    // A Region stays with its owner for as long as that one lives.
    List<Consumer> readers =
        ending == Ending.CLOSES || ending == Ending.DIES ? List.of(peer) : List.of(first, peer);
    Set<Row> owed = new HashSet<>();
    abandoned.forEach(delivery -> owed.addAll(delivery.rows()));
    boolean came =
        bench.await(
            () -> {
              for (Consumer reader : readers) {
                List<Delivery> deliveries = owed.isEmpty() ? List.of() : reader.poll(POLL);
                deliveries.forEach(delivery -> delivery.rows().forEach(owed::remove));
                reader.commit(deliveries);
              }
              return owed.isEmpty();
            });
    findings.expect("they come while the writes go on", came, true);
    findings.note("after (ms)", came ? Wait.since(start).toMillis() : null);
  }
}
