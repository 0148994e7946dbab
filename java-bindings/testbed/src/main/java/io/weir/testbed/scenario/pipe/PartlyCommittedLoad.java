package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;

/**
 * A load becomes a file for each week of its rows, and those land out of the order of their
 * numbers.
 *
 * @param half whether the later half of the messages stays uncommitted
 * @param pause from the commits to the restart
 */
public record PartlyCommittedLoad(boolean half, Duration pause) implements Scenario {
  /** The agent stores a load's progress after a minute, at the pipe's next heartbeat. */
  public static final Duration SETTLED = Duration.ofSeconds(90);

  /** IoTDB turns a file with more than ten into writes. */
  private static final int WEEKS = 10;

  /** Each file is then a batch of its own, and IoTDB commits its batches whole. */
  private static final int ROW_BYTES = 1100 * Bench.KIB;

  @Override
  public String work() {
    return "A file of %d weeks is loaded, and %s committed; a restart after %d s"
        .formatted(WEEKS, half ? "half of it is" : "is", pause.toSeconds());
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    bench.accept(consumer, consumer.poll(Bench.QUIET));
    bench
        .ledger()
        .expect(new Writer().load(bench.sql(), device, WEEKS, ROW_BYTES, Duration.ofDays(7)));
    List<Delivery> messages = bench.readAll(consumer);
    findings.expectAtLeast("messages", messages.size(), 2);
    bench.accept(consumer, messages.subList(0, half ? messages.size() / 2 : messages.size()));
    Wait.sleep(pause);
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    if (!half) {
      findings.expect("rows repeated", bench.ledger().repeated(), 0);
    }
  }
}
