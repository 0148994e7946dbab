package io.weir.testbed.scenario.suites;

import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.backfill.AgentOut;
import io.weir.testbed.scenario.backfill.Compacted;
import io.weir.testbed.scenario.backfill.DamagedWal;
import io.weir.testbed.scenario.backfill.FreedAfterCrash;
import io.weir.testbed.scenario.backfill.History;
import io.weir.testbed.scenario.backfill.Interrupted;
import io.weir.testbed.scenario.backfill.LargeBackfill;
import io.weir.testbed.scenario.backfill.Loaded;
import io.weir.testbed.scenario.backfill.Moved;
import io.weir.testbed.scenario.backfill.Moved.How;
import io.weir.testbed.scenario.backfill.ParallelLoads;
import io.weir.testbed.scenario.backfill.Replay;
import io.weir.testbed.scenario.backfill.Shapes;
import io.weir.testbed.scenario.backfill.StaleValue;
import io.weir.testbed.scenario.backfill.StuckInBackfill;
import io.weir.testbed.scenario.backfill.Throttle;
import io.weir.testbed.scenario.backfill.UnreadableFile;
import io.weir.testbed.scenario.repairs.OvertakenBatch;
import io.weir.testbed.scenario.repairs.WriteInProgress;

/** The scenarios in which rows must come from a Region's files. */
public final class BackfillSuites {
  private BackfillSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.BACKFILL;
    listing.add(suite, "c-history", new History(Style.TABLETS));
    listing.add(suite, "c-history-tables", new History(Style.TABLE_TABLET));
    listing.add(suite, "c-fill-shapes", new Shapes(false));
    listing.add(suite, "c-fill-table-shapes", new Shapes(true));
    listing.add(suite, "c-replay-from", new Replay());
    listing.add(suite, "c-load", new Loaded(Style.ALIGNED_TABLETS, true));
    listing.add(suite, "c-load-tables", new Loaded(Style.TABLE_TABLET, false));
    listing.add(suite, "c-parallel-loads", new ParallelLoads());
    listing.add(suite, "c-damaged-wal", new DamagedWal(false));
    listing.add(suite, "c-unreadable-file", new UnreadableFile());
    listing.add(suite, "c-throttle", new Throttle(false));
    listing.add(suite, "c-stuck-fill", new StuckInBackfill(true));
    listing.add(suite, "c-compacted-before", new Compacted(false));
    listing.add(suite, "c-compacted-during", new Compacted(true));
    listing.add(suite, "c-freed-after-crash", new FreedAfterCrash(1));
    listing.add(suite, "c-migrate-backlog", new Moved(Style.TABLETS, How.MIGRATED));

    suite = Suite.BACKFILL_LONG;
    listing.add(suite, "c-throttle-failing", new Throttle(true));
    listing.add(suite, "c-stuck-fill-ends", new StuckInBackfill(false));
    listing.add(suite, "c-agent-out", new AgentOut());
    listing.add(suite, "c-stale-value", new StaleValue());
    listing.add(suite, "c-damaged-running-wal", new DamagedWal(true));
    listing.add(suite, "c-freed-on-follower", new FreedAfterCrash(2));
    listing.add(suite, "c-migrate-twice", new Moved(Style.TABLE_TABLET, How.THERE_AND_BACK));
    listing.add(suite, "c-migrate-crashed", new Moved(Style.RECORDS, How.AFTER_A_CRASH));
    listing.add(suite, "c-remove-backlog", new Moved(Style.TABLETS, How.NODE_REMOVED));
    listing.add(suite, "c-overtaken", new OvertakenBatch(false, false));
    listing.add(suite, "c-overtaken-away", new OvertakenBatch(true, false));
    listing.add(suite, "c-overtaken-first", new OvertakenBatch(false, true));
    listing.add(suite, "c-overtaken-first-away", new OvertakenBatch(true, true));
    listing.add(suite, "c-fill-during-write", new WriteInProgress());
    listing.add(suite, "c-fill-interrupted", new Interrupted());

    listing.add(Suite.BACKFILL_SPEED, "c-large-backfill", new LargeBackfill());
  }
}
