package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.common.ComeBack;
import io.weir.testbed.scenario.common.ComeBack.Ending;
import io.weir.testbed.scenario.common.KillAndRestart;
import io.weir.testbed.scenario.common.Lifecycle;
import io.weir.testbed.scenario.common.NearFrame;
import io.weir.testbed.scenario.common.OverFrame;
import io.weir.testbed.scenario.common.PushConsumer;
import io.weir.testbed.scenario.common.RegionRemoval;
import io.weir.testbed.scenario.common.SwitchedOff;
import io.weir.testbed.scenario.common.TwoTopics;
import io.weir.testbed.scenario.common.WeirFails;
import io.weir.testbed.scenario.guide.Guide;
import io.weir.testbed.scenario.pipe.Churn;
import io.weir.testbed.scenario.pipe.CompactedHistory;
import io.weir.testbed.scenario.pipe.ExclusiveRegions;
import io.weir.testbed.scenario.pipe.FileLag;
import io.weir.testbed.scenario.pipe.Filters;
import io.weir.testbed.scenario.pipe.Formats;
import io.weir.testbed.scenario.pipe.FullMemory;
import io.weir.testbed.scenario.pipe.HostMetrics;
import io.weir.testbed.scenario.pipe.LargeFile;
import io.weir.testbed.scenario.pipe.LogInterval;
import io.weir.testbed.scenario.pipe.LongAbsence;
import io.weir.testbed.scenario.pipe.Overwrites;
import io.weir.testbed.scenario.pipe.Overwrites.Kind;
import io.weir.testbed.scenario.pipe.PartlyCommitted;
import io.weir.testbed.scenario.pipe.PartlyCommittedLoad;
import io.weir.testbed.scenario.pipe.SmallWritesAsFiles;
import io.weir.testbed.scenario.pipe.SnapshotAndSeek;
import java.time.Duration;
import java.util.Locale;

/** The scenarios of the pipe broker. */
public final class PipeSuites {
  private PipeSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.PIPE_FAULTS;
    listing.add(suite, "exclusive", new ExclusiveRegions());
    listing.add(suite, "log-interval", new LogInterval(), Need.SPACED_WARNINGS);
    listing.add(suite, "file-lag", new FileLag(true));
    listing.add(suite, "two-topics", new TwoTopics(Mode.LIVE, Mode.LIVE));
    listing.add(suite, "near-frame", new NearFrame(Mode.LIVE));
    listing.add(suite, "over-frame", new OverFrame(Mode.LIVE, 3 * 1024));
    listing.add(suite, "close", new ComeBack(Mode.LIVE, Ending.CLOSES));
    listing.add(suite, "nack", new ComeBack(Mode.LIVE, Ending.FAILS));
    listing.add(suite, "lease-end", new ComeBack(Mode.LIVE, Ending.LETS_LEASE_END));
    listing.add(suite, "abandon", new LargeFile(true));
    listing.add(suite, "restart", new KillAndRestart(Mode.LIVE));
    listing.add(suite, "overwrites", new Overwrites(Kind.TREE), Need.RELEASE_2012);
    listing.add(suite, "overwrites-tables", new Overwrites(Kind.TABLE), Need.RELEASE_2012);
    listing.add(suite, "overwrites-tsfiles", new Overwrites(Kind.TS_FILES), Need.RELEASE_2012);
    listing.add(suite, "full-memory", new FullMemory(false), Need.RELEASE_2012);
    listing.add(suite, "full-memory-tables", new FullMemory(true), Need.RELEASE_2012);
    listing.add(suite, "compacted-history", new CompactedHistory(), Need.RELEASE_2012);
    for (PartlyCommitted.Kind kind : PartlyCommitted.Kind.values()) {
      String name = "split-write-" + kind.name().toLowerCase(Locale.ROOT);
      listing.add(suite, name, new PartlyCommitted(kind), Need.RELEASE_2012);
    }
    listing.add(
        suite,
        "split-load",
        new PartlyCommittedLoad(true, Duration.ofSeconds(4)),
        Need.RELEASE_2012);
    listing.add(suite, "snapshot-order", new SnapshotAndSeek(), Need.RELEASE_2012);
    listing.add(suite, "switched-off", new SwitchedOff(Mode.LIVE), Need.SWITCHED_OFF);

    suite = Suite.PIPE_FEATURES;
    listing.add(suite, "live-tablets", new Formats(Mode.LIVE, false));
    listing.add(suite, "live-tsfiles", new Formats(Mode.LIVE, true));
    listing.add(suite, "snapshot-tablets", new Formats(Mode.SNAPSHOT, false));
    listing.add(suite, "snapshot-tsfiles", new Formats(Mode.SNAPSHOT, true));
    listing.add(suite, "many-pages", new LargeFile(false));
    listing.add(suite, "filters", new Filters());
    listing.add(suite, "push", new PushConsumer(Mode.LIVE));
    listing.add(suite, "lifecycle", new Lifecycle(Mode.LIVE));
    listing.add(suite, "region-removal", new RegionRemoval(Mode.LIVE));
    listing.add(suite, "metrics", new HostMetrics());
    listing.add(suite, "weir-fails", new WeirFails(Mode.LIVE));

    listing.add(Suite.WORKLOADS, "c-guide", new Guide());
    listing.add(Suite.LONG, "churn", new Churn(false, 1), Need.RELEASE_2012);
    listing.add(Suite.LONG, "churn-tables", new Churn(true, 1), Need.RELEASE_2012);
    listing.add(Suite.LONG, "churn-leaders", new Churn(false, 2), Need.RELEASE_2012);
    Duration settled = PartlyCommittedLoad.SETTLED;
    listing.add(
        Suite.LONG, "settled-load", new PartlyCommittedLoad(false, settled), Need.RELEASE_2012);
    listing.add(
        Suite.LONG,
        "settled-split-load",
        new PartlyCommittedLoad(true, settled),
        Need.RELEASE_2012);
    listing.add(Suite.LONG, "long-absence", new LongAbsence(), Need.RELEASE_2012);
    listing.add(Suite.PIPE_SPEED, "small-writes-as-files", new SmallWritesAsFiles());
  }
}
