package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A consumer fails on one event again and again, while it commits others. */
public record FailingEvent(Mode mode) implements Scenario {
  private static final int ROWS = 47;

  /** A pipe event waits longer after each failure, and would take minutes to turn critical. */
  private int times() {
    return mode == Mode.CONSENSUS ? 12 : 4;
  }

  @Override
  public String work() {
    return "One " + mode.kind() + " event is nacked " + times() + " times while others flow";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String other = bench.region("b");
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer("reader", topic);
    List<Row> failing = bench.writeUnexpected(device, ROWS, Long.BYTES);
    Row poison = failing.get(0);
    bench.flush();
    int nacks = 0;
    while (nacks < times()) {
      List<Delivery> read = bench.read(consumer);
      if (read.isEmpty()) {
        break;
      }
      Map<Boolean, List<Delivery>> poisoned =
          read.stream().collect(Collectors.partitioningBy(one -> one.rows().contains(poison)));
      bench.accept(consumer, poisoned.get(false));
      if (!poisoned.get(true).isEmpty()) {
        consumer.nack(poisoned.get(true));
        if (++nacks == 1) {
          bench.write(other, 10, Long.BYTES);
          bench.flush();
        }
      }
    }
    findings.expect("deliveries of the event", nacks, times());
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    WeirCommand check = WeirCommand.check(bench.node(), bench.group());
    findings.expect("status --check", check.exitCode(), mode == Mode.CONSENSUS ? 2 : 1);
    findings.expect(
        "it names the event", check.output().matches("(?s).*event \\d+ failed \\d+ times.*"), true);
    findings.expect("FAILURES", bench.failures(), times());
    if (mode == Mode.CONSENSUS) {
      discard(bench, topic, findings);
    } else {
      bench.ledger().expect(failing);
    }
    // The other Region's event may come before the failing one or after it.
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
    WeirCommand last =
        bench.awaitReading(
            () -> WeirCommand.check(bench.node(), bench.group()), one -> one.exitCode() == 0);
    findings.expect("status --check at the end", last.exitCode() == 0 ? "OK" : last.output(), "OK");
  }

  private static void discard(Bench bench, String topic, Findings findings) {
    String rows = ROWS + " rows";
    WeirCommand tried =
        WeirCommand.on(bench.node(), "discard", "--group", bench.group(), "--topic", topic);
    findings.expect("discard foretells " + rows, tried.output().contains(rows), true);
    WeirCommand done =
        WeirCommand.on(
            bench.node(), "discard", "--group", bench.group(), "--topic", topic, "--yes");
    findings.expect("discard --yes says " + rows, done.output().contains(rows), true);
    findings.expect("the log says " + rows, bench.node().log().contains("its " + rows), true);
    WeirCommand.on(bench.node(), "acknowledge", "--group", bench.group());
  }
}
