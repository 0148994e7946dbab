package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.launcher.Tripwire;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The host throws for one of two Regions, inside a call of Weir's, and later stops doing so. */
public record HostThrows(Mode mode, Tripwire wire) implements Scenario {
  private static final int ROWS = 10;

  @Override
  public String work() {
    return "The host throws at Weir for one Region: "
        + wire.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    List<String> devices = List.of(bench.region("a"), bench.region("b"));
    Consumer consumer = bench.consumer("reader", bench.topic(mode));
    Runnable write =
        () -> {
          devices.forEach(device -> bench.write(device, ROWS, Long.BYTES));
          bench.flush();
        };
    write.run();
    bench.drain(consumer);
    long loggedBefore = logLines(bench);

    wire.toggle(bench.node().folder());
    try {
      write.run();
      bench.drainUntil(consumer, ROWS);
      findings.expectAtMost("rows held up", bench.ledger().missing(), ROWS);
      for (int round = 0; round < 2; round++) {
        bench.accept(consumer, consumer.poll(Bench.QUIET));
        Status.of(bench.node());
      }
    } finally {
      findings.expectAtLeast("calls that threw", wire.toggle(bench.node().folder()), 2);
    }
    findings.expect("times that the log says so", logLines(bench) - loggedBefore, 1);
    write.run();
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect(
        "status --check afterwards",
        bench.awaitReading(new Alarms(bench)::verdict, code -> Objects.equals(code, Alarms.OK)),
        Alarms.OK);
  }

  /** An entry of the log names the exception at the head of its stack trace. */
  private static long logLines(Bench bench) {
    String head = new IllegalStateException(Tripwire.MESSAGE).toString();
    return bench.node().log().lines().filter(line -> line.endsWith(head)).count();
  }
}
