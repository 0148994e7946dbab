package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;

/** A consumer reads an event and never commits it. */
public record ComeBack(Mode mode, Ending ending) implements Scenario {
  private static final Duration PROMISED = Duration.ofSeconds(3);
  private static final Duration GIVEN_UP = Duration.ofSeconds(20);

  /** What becomes of the first reader. */
  public enum Ending {
    CLOSES("closes"),
    FAILS("fails (a nack)"),
    LETS_LEASE_END("lets its lease end");

    private final String words;

    Ending(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "A consumer reads an event, then " + ending.words;
  }

  /** Under the default lease of ten minutes, rows that come back did not wait for its end. */
  @Override
  public Setup setup() {
    return ending == Ending.LETS_LEASE_END ? Setups.FAILURES : Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(mode);
    Consumer first = bench.consumer("first", topic);
    Consumer peer = bench.consumer("peer", topic);
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    List<Delivery> abandoned = bench.read(first);
    findings.expect("rows read and abandoned", Delivery.rowCount(abandoned), 100);
    long start = System.nanoTime();
    switch (ending) {
      case CLOSES -> first.close();
      case FAILS -> first.nack(abandoned);
      case LETS_LEASE_END -> Wait.sleep(Setups.SHORT_LEASE);
    }
    // A Region of a consensus topic stays with its owner for as long as that one lives.
    bench.drain(mode == Mode.CONSENSUS && ending != Ending.CLOSES ? first : peer);
    if (ending == Ending.CLOSES) {
      Wait.until(
          GIVEN_UP.minus(Wait.since(start)),
          () -> {
            if (bench.ledger().missing() > 0) {
              bench.accept(peer, peer.poll(Bench.QUIET));
            }
            return bench.ledger().missing() == 0;
          });
      findings.expectWithin(
          "back after (ms)", bench.ledger().missing() == 0 ? Wait.since(start) : null, PROMISED);
    }
    findings.expectAllRows(bench.ledger());
  }
}
