package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.nio.file.Path;
import java.time.Duration;

/** With IoTDB's own limits, what a pipe topic holds while nobody polls it, and what comes later. */
public record LongAbsence() implements Scenario {
  private static final int WRITES_IN_HALF = 500;
  private static final int ROWS = 100;
  private static final int MOST_GROWTH_MIB = 20;
  private static final int MOST_WAL_MIB = 100;

  /** IoTDB looks for WAL files to delete every 20 s. */
  private static final Duration SWEEPS = Duration.ofSeconds(60);

  @Override
  public String work() {
    return "1,000 writes of 1 MB to a pipe topic that nobody polls";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    String device = database + ".d";
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.LIVE));
    long before = heapMibAfter(bench, device, 1);
    long half = heapMibAfter(bench, device, WRITES_IN_HALF);
    long whole = heapMibAfter(bench, device, WRITES_IN_HALF - 1);
    findings.note("growth of the live heap in the first half (MiB)", half - before);
    findings.expectAtMost("in the second half", whole - half, MOST_GROWTH_MIB);
    findings.expectAtMost(
        "WAL (MiB)",
        Wait.until(SWEEPS, () -> walMib(bench, database), size -> size <= MOST_WAL_MIB),
        MOST_WAL_MIB);

    bench.write(device, ROWS, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
  }

  /** The flush empties the database's own memory. */
  private static long heapMibAfter(Bench bench, String device, int writes) {
    for (int write = 0; write < writes; write++) {
      bench.write(device, ROWS, 10 * Bench.KIB);
    }
    bench.flush();
    return ReadAhead.liveHeapBytes(bench.node()) / Bench.MIB;
  }

  private static long walMib(Bench bench, String database) {
    return bench.node().walFiles(database).stream()
            .map(Path::toFile)
            .mapToLong(file -> file.length())
            .sum()
        / Bench.MIB;
  }
}
