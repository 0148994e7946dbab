package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A pipe topic's listener fails on everything for that many calls, and later on one row for good.
 */
public record FailingListener(Setup setup, int outageCalls) implements Scenario {
  private static final int WRITES = 4;
  private static final int ROWS = 10;

  /** Stock IoTDB drops an event after as many. */
  private static final int MOST_TRIES = 10;

  @Override
  public String work() {
    String outage = outageCalls == 0 ? "" : outageCalls + " times, and then ";
    return "A pipe topic's listener fails " + outage + "on one row for good";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.LIVE);
    AtomicInteger outage = new AtomicInteger(outageCalls);
    AtomicInteger tries = new AtomicInteger();
    Set<Row> bad = ConcurrentHashMap.newKeySet();
    bench.subscribe(
        Consumer.push(
            bench.settings("listener"),
            delivery -> {
              if (!delivery.rows().isEmpty() && outage.getAndDecrement() > 0) {
                throw new IllegalStateException("the listener's database is down");
              }
              // The bad row can come before its writer has been answered.
              synchronized (bad) {
                if (!Collections.disjoint(bad, delivery.rows())) {
                  tries.incrementAndGet();
                  throw new IllegalStateException("a bad row");
                }
              }
              bench.ledger().receive("listener", delivery.region(), delivery.rows());
            }),
        topic);

    write(bench, device);
    Wait.whileFalling(bench.patience(), () -> bench.ledger().missing() + Math.max(0, outage.get()));
    if (outageCalls > 0) {
      findings.expect("rows missing after the outage", bench.ledger().missing(), 0);
      findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
    }
    bench.ledger().writeOffMissing();

    synchronized (bad) {
      bad.addAll(bench.writeUnexpected(device, 1, Long.BYTES));
    }
    bench.flush();
    bench.await(() -> tries.get() > 0);
    long start = System.nanoTime();
    write(bench, device);
    // A try counts as progress, since the waits between them are Weir's own.
    Wait.whileFalling(
        bench.patience(),
        () -> {
          long missing = bench.ledger().missing();
          return missing == 0 ? 0 : missing + Math.max(0, MOST_TRIES - tries.get());
        });
    findings.expect("rows missing behind the bad one", bench.ledger().missing(), 0);
    findings.note("ms until they have come", Wait.since(start).toMillis());
    findings.note("tries of the bad one by then", tries.get());
    if (bench.cluster().side() == Side.WEIR) {
      discard(bench, topic, findings);
    }
  }

  private static void write(Bench bench, String device) {
    for (int write = 0; write < WRITES; write++) {
      bench.write(device, ROWS, Long.BYTES);
      bench.flush();
    }
  }

  private static void discard(Bench bench, String topic, Findings findings) {
    WeirCommand check = WeirCommand.check(bench.node(), bench.group());
    findings.expectAtLeast("status --check", check.exitCode(), 1);
    findings.expect(
        "it names the event", check.output().matches("(?s).*event \\d+ failed \\d+ times.*"), true);
    WeirCommand done =
        WeirCommand.on(
            bench.node(), "discard", "--group", bench.group(), "--topic", topic, "--yes");
    findings.expect("discard", done.output().contains("Discarded 1 event."), true);
    findings.expect("lag after it", bench.awaitLag(topic, 0), 0);
    WeirCommand.on(bench.node(), "acknowledge", "--group", bench.group());
    findings.expect(
        "status --check at the end", WeirCommand.check(bench.node(), bench.group()).exitCode(), 0);
    findings.expectEachRowOnce(bench.ledger());
  }
}
