package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** Behind a slow poll wait the handshakes of a client that gives up and connects again. */
public record SlowPoll() implements Scenario {
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  /** It ends while a handshake waits, after two that were given up. */
  private static final Duration STALL = Duration.ofSeconds(15);

  @Override
  public String work() {
    return "A poll takes almost four times as long as its client waits";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(
            bench.settings("reader").attentive().connectionTimeout(TIMEOUT),
            bench.topic(Mode.CONSENSUS));
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);

    Hold hold = Hold.at(bench, bench.node(), Delay.POLL_ARRIVES, STALL);
    long start = System.nanoTime();
    poll(bench, consumer);
    hold.awaitReached();
    Wait.sleepUntil(start + STALL.plus(Bench.QUIET).toNanos());
    hold.lift();

    bench.write(device, 1, Long.BYTES);
    boolean fenced = poll(bench, consumer).contains("fenced");
    findings.expect("the consumer is fenced", fenced, false);
    if (!fenced) {
      bench.awaitReconnection(consumer);
      bench.drain(consumer);
    }
    findings.expectAllRows(bench.ledger());
  }

  /** Returns the error, or an empty text. */
  private static String poll(Bench bench, Consumer consumer) {
    try {
      bench.accept(consumer, consumer.poll(Bench.QUIET));
      return "";
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }
}
