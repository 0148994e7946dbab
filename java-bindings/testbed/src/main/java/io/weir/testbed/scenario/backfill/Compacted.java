package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Compaction mixes committed rows with owed ones before a backfill, or takes its files away. */
public record Compacted(boolean during) implements Scenario {
  static final int FILES = 4;

  /** Sequence files are compacted at once, and a queue reads only a few events ahead. */
  static final Setup SETUP =
      Setup.PLAIN
          .with("compaction_schedule_interval_in_ms", 500)
          .with("inner_compaction_candidate_file_num", FILES)
          .with("enable_cross_space_compaction", false)
          .with("subscription_consensus_prefetching_queue_capacity", 4);

  @Override
  public String work() {
    return during
        ? "A backfill's files are compacted while it waits for its consumer"
        : "Committed and owed files are compacted into one; then the WAL passes its bound";
  }

  @Override
  public Setup setup() {
    return SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, new Load.Shape(10, 20, 2 * Bench.KIB));
    Region region = Region.of(bench.cluster(), database + ".d");
    if (during) {
      operator.startFromBeginning();
    }
    Reader reader = during ? null : Reader.of(bench, bench.topic(Mode.CONSENSUS));
    for (int file = 1; file < FILES; file++) {
      load.write(15);
      bench.flush();
    }
    if (during) {
      reader =
          new Reader(
              bench,
              bench.consumer(
                  bench.settings("reader").frame(Bench.MIB), bench.topic(Mode.CONSENSUS)));
      reader.drainUntil(bench.ledger().written() * 9 / 10);
    } else {
      reader.drainFully();
    }
    List<Path> before = bench.node().tsFiles(database, region.id());
    load.write(during ? 2 : 10);
    bench.flush();
    findings.expect(
        "the files are compacted",
        bench.await(
            () -> Collections.disjoint(before, bench.node().tsFiles(database, region.id()))),
        true);
    if (!during) {
      operator.set("wal-limit-mb = 1");
    }
    operator.expectBackfill(findings);
    reader.drainFully();
    reader.expectAll(0, findings);
  }
}
