package io.weir.testbed.scenario.devices;

import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.Locale;
import java.util.function.Predicate;

/** A row that can never be worked on holds back its own device, until it is discarded. */
public record BadRow(Setup setup, int moreCalls) implements Scenario {
  /** Less than a million rows would take if their events were kept. */
  private static final int MOST_GROWTH_MIB = 32;

  @Override
  public String work() {
    return String.format(
        Locale.ROOT, "One row makes the listener fail for good; %,d more", moreCalls * 1000);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    SickDevice sick = new SickDevice(bench);
    long start = System.nanoTime();
    sick.write(1);
    long before = heapMib(bench);
    sick.write(moreCalls);
    findings.expect("rows of other devices missing", bench.ledger().missing(), 0);
    findings.note("they were done after (ms)", sick.workers().journal().since(start).toMillis());
    long after = heapMib(bench);
    findings.note("live heap before (MiB)", before);
    findings.expectAtMost("live heap after (MiB)", after, before + MOST_GROWTH_MIB);
    if (bench.cluster().side() == Side.WEIR) {
      discard(bench, sick, findings);
    }
    findings.note("tries of the bad row", sick.failures());
    sick.release();
    sick.workers().noteTimeToFinish(start, findings);
    sick.workers().expectOrder(findings);
  }

  private static void discard(Bench bench, SickDevice sick, Findings findings) {
    WeirCommand check =
        bench.awaitReading(() -> WeirCommand.check(bench.node(), bench.group()), sick::isNamedBy);
    findings.expect("status --check names the device", sick.isNamedBy(check), true);
    findings.expect("and fails", check.exitCode() == 1 || check.exitCode() == 2, true);
    // The failing rows are narrowed down over several tries.
    Predicate<WeirCommand> oneRow = run -> run.output().matches("(?s).*\\b1 rows?\\b.*");
    WeirCommand foretold = bench.awaitReading(() -> sick.command("discard"), oneRow);
    findings.expect("discard foretells", oneRow.test(foretold) ? "1 row" : foretold, "1 row");
    findings.expect("discard --yes exits with", sick.command("discard", "--yes").exitCode(), 0);
  }

  /** Without the rows that the database itself holds in memory. */
  private static long heapMib(Bench bench) {
    bench.flush();
    return Readings.liveHeapMib(bench.node());
  }
}
