package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A topic's own short lease ends again and again, while the node's is ten minutes. */
public record Expiry(Duration lease, int times) implements Scenario {
  private static final Duration SLACK = Duration.ofSeconds(3);

  @Override
  public String work() {
    return "A topic's own lease of %d ms ends %s"
        .formatted(lease.toMillis(), times == 1 ? "once" : times + " times");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = new BothKinds(bench, BothKinds.LEASE, Long.toString(lease.toMillis()));
    Consumer consumer = bench.consumer("reader", both.topics());
    both.write();

    Map<Mode, List<Sighting>> seen = new EnumMap<>(Mode.class);
    BothKinds.MODES.forEach(mode -> seen.put(mode, new ArrayList<>()));
    while (seen.values().stream().anyMatch(sightings -> sightings.size() <= times)) {
      long asked = System.nanoTime();
      List<Delivery> deliveries = bench.read(consumer);
      if (deliveries.isEmpty()) {
        break;
      }
      for (Mode mode : BothKinds.MODES) {
        for (Delivery one : both.of(mode, deliveries)) {
          seen.get(mode).add(new Sighting(asked, System.nanoTime(), one.rows()));
          if (seen.get(mode).size() > times) {
            bench.accept(consumer, List.of(one));
          }
        }
      }
    }
    seen.forEach((mode, sightings) -> report(mode.kind(), sightings, findings));
    findings.expectAllRows(bench.ledger());
  }

  /** An event's lease began between these two times. */
  private record Sighting(long askedNanos, long gotNanos, List<Row> rows) {}

  private void report(String kind, List<Sighting> sightings, Findings findings) {
    long whole = sightings.stream().filter(one -> one.rows.size() == BothKinds.ROWS).count();
    findings.expectAtLeast(kind + " deliveries with all rows", whole, times + 1L);
    if (times == 1 && sightings.size() > 1) {
      Sighting first = sightings.get(0);
      long back = sightings.get(1).gotNanos;
      findings.expectWithin(
          kind + " back after (ms)", Duration.ofNanos(back - first.gotNanos), lease.plus(SLACK));
      findings.expect(kind + " back too early", back - first.askedNanos < lease.toNanos(), false);
    }
  }
}
