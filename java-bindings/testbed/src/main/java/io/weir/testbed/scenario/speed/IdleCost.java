package io.weir.testbed.scenario.speed;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/**
 * The DataNode's CPU while nothing is written. With 0 consumers, one subscribes and never polls.
 */
public record IdleCost(Mode mode, int consumers) implements Scenario {
  private static final Duration SETTLE = Duration.ofSeconds(15);
  private static final Duration MEASURED = Duration.ofSeconds(15);

  @Override
  public String work() {
    return (consumers == 0 ? "A subscription that nobody polls" : consumers + " idle consumers")
        + " ("
        + mode.kind()
        + ")";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withTiming();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(mode);
    if (consumers == 0) {
      bench.consumer("absent", topic);
    } else {
      new Crowd(bench, Crowd.numbered(consumers), topic);
    }
    Wait.sleep(SETTLE);
    Duration before = cpu(bench.node());
    Wait.sleep(MEASURED);
    long perMille = cpu(bench.node()).minus(before).toMillis() * 1000 / MEASURED.toMillis();
    findings.note("CPU (% of a core)", perMille / 10.0);

    if (consumers > 0) {
      long start = System.nanoTime();
      bench.reconnect();
      bench.write(device, 1, Long.BYTES);
      findings.note("a new session's write (ms)", Wait.since(start).toMillis());
      bench.flush();
      bench.awaitRows();
      findings.expectAllRows(bench.ledger());
    }
  }

  private static Duration cpu(Node node) {
    return ProcessHandle.of(node.pid()).orElseThrow().info().totalCpuDuration().orElseThrow();
  }
}
