package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Wait;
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
import java.util.stream.Stream;

/** A consumer that holds events of both kinds is gone without a request to close. */
public record LostConnection(boolean replaced) implements Scenario {
  private static final int HELD = 3;
  private static final Duration PROMISED = Duration.ofSeconds(5);

  @Override
  public String work() {
    return replaced
        ? "A newer instance takes the id of a consumer that holds events"
        : "The connection of a consumer that holds events is cut";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = new BothKinds(bench);
    // The host keeps the subscription of a consumer that never closed.
    bench.atEnd(
        () -> {
          if (!bench.cluster().isStopped()) {
            Stream.of("first", "next").forEach(name -> Consumer.pull(bench.settings(name)).close());
          }
        });
    Consumer first = bench.consumer("first", both.topics());
    Consumer next = bench.consumer("next", both.topics());
    List<Delivery> held = new ArrayList<>();
    for (int event = 0; event < HELD; event++) {
      held.addAll(both.writeAndHold(first));
    }
    findings.expect("rows held", Delivery.rowCount(held), 2 * HELD * BothKinds.ROWS);
    both.write();

    long start = System.nanoTime();
    if (replaced) {
      next.succeed(first);
    } else {
      first.cut();
    }
    Map<Mode, Duration> back = new EnumMap<>(Mode.class);
    bench.await(
        () -> {
          bench.accept(next, next.poll(Bench.QUIET));
          BothKinds.MODES.stream()
              .filter(mode -> both.missing(mode) == 0)
              .forEach(mode -> back.putIfAbsent(mode, Wait.since(start)));
          return bench.ledger().missing() == 0;
        });
    for (Mode mode : BothKinds.MODES) {
      findings.expectWithin(mode.kind() + " events back after (ms)", back.get(mode), PROMISED);
    }
    findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("nacks", bench.nacks(), 0);
    findings.expect("attempts used", bench.failures(), 0);
  }
}
