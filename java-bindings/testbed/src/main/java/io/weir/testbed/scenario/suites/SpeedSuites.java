package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.flow.HotRegions;
import io.weir.testbed.scenario.flow.LongResponse;
import io.weir.testbed.scenario.flow.RollingRestart;
import io.weir.testbed.scenario.flow.SlowConsumer;
import io.weir.testbed.scenario.flow.StaggeredStart;
import io.weir.testbed.scenario.flow.Variant;
import io.weir.testbed.scenario.speed.Drain;
import io.weir.testbed.scenario.speed.IdleCost;
import io.weir.testbed.scenario.speed.Latency;

/** The scenarios that measure time. */
public final class SpeedSuites {
  private SpeedSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.FLOW;
    listing.add(suite, "c-long-response", new LongResponse());
    listing.add(suite, "c-rolling", new RollingRestart(Variant.AUTO_COMMIT));
    listing.add(suite, "c-rolling-commit", new RollingRestart(Variant.COMMIT_EACH));
    listing.add(suite, "c-rolling-poll", new RollingRestart(Variant.HANDOVER_AT_POLL));
    listing.add(suite, "c-rolling-rejoin", new RollingRestart(Variant.REJOIN_WAIT));
    listing.add(suite, "c-hot", new HotRegions(Variant.AUTO_COMMIT));
    listing.add(suite, "c-hot-commit", new HotRegions(Variant.COMMIT_EACH));
    listing.add(suite, "c-hot-poll", new HotRegions(Variant.HANDOVER_AT_POLL));
    listing.add(suite, "c-hot-none", new HotRegions(Variant.UNORDERED));
    listing.add(suite, "c-slow", new SlowConsumer(8, Variant.AUTO_COMMIT));
    listing.add(suite, "c-slow-16", new SlowConsumer(16, Variant.AUTO_COMMIT));
    listing.add(suite, "c-slow-poll", new SlowConsumer(8, Variant.HANDOVER_AT_POLL));
    listing.add(suite, "c-slow-none", new SlowConsumer(8, Variant.UNORDERED));
    listing.add(suite, "c-staggered", new StaggeredStart(Variant.AUTO_COMMIT));
    listing.add(suite, "c-staggered-poll", new StaggeredStart(Variant.HANDOVER_AT_POLL));

    suite = Suite.CONSENSUS_SPEED;
    listing.add(suite, "c-drain-1", new Drain(Mode.CONSENSUS, 1, false));
    listing.add(suite, "c-drain-8", new Drain(Mode.CONSENSUS, 8, false));
    listing.add(suite, "c-drain-1-lifted", new Drain(Mode.CONSENSUS, 1, true));
    listing.add(suite, "c-drain-8-lifted", new Drain(Mode.CONSENSUS, 8, true));
    listing.add(suite, "c-latency", new Latency(Mode.CONSENSUS, 1, 300, 200, true));
    listing.add(suite, "c-latency-commit", new Latency(Mode.CONSENSUS, 1, 300, 200, false));
    listing.add(suite, "c-latency-sparse", new Latency(Mode.CONSENSUS, 1, 40, 3000, true));
    listing.add(suite, "c-latency-3", new Latency(Mode.CONSENSUS, 3, 300, 200, true));
    listing.add(suite, "c-idle-40", new IdleCost(Mode.CONSENSUS, 40));

    suite = Suite.PIPE_SPEED;
    listing.add(suite, "drain", new Drain(Mode.LIVE, 1, false));
    listing.add(suite, "latency", new Latency(Mode.LIVE, 1, 300, 200, true), Need.RELEASE_2012);
    listing.add(suite, "unpolled", new IdleCost(Mode.LIVE, 0));
    listing.add(suite, "idle-40", new IdleCost(Mode.LIVE, 40));
  }
}
