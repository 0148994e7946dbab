package io.weir.testbed.scenario.suites;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.flow.LongResponse;
import io.weir.testbed.scenario.flow.RollingRestart;
import io.weir.testbed.scenario.flow.StaggeredStart;
import io.weir.testbed.scenario.speed.Drain;
import io.weir.testbed.scenario.speed.IdleCost;
import io.weir.testbed.scenario.speed.Latency;

/** The scenarios that measure time. */
public final class SpeedSuites {
  private SpeedSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.FLOW;
    listing.add(suite, "c-long-response", new LongResponse());
    listing.add(suite, "c-rolling-12", new RollingRestart(Setup.PLAIN, 12, false));
    listing.add(suite, "c-rolling-rejoin", new RollingRestart(Setup.PLAIN, 12, true));
    listing.add(suite, "c-staggered", new StaggeredStart());

    suite = Suite.CONSENSUS_SPEED;
    listing.add(suite, "c-drain-1", new Drain(Mode.CONSENSUS, 1, false));
    listing.add(suite, "c-drain-8", new Drain(Mode.CONSENSUS, 8, false));
    listing.add(suite, "c-drain-1-lifted", new Drain(Mode.CONSENSUS, 1, true));
    listing.add(suite, "c-drain-8-lifted", new Drain(Mode.CONSENSUS, 8, true));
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
