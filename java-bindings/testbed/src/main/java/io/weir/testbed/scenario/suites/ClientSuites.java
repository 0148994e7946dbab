package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.contract.Expiry;
import io.weir.testbed.scenario.contract.LostConnection;
import io.weir.testbed.scenario.contract.ProgressAfterRestart;
import io.weir.testbed.scenario.contract.RegionError;
import io.weir.testbed.scenario.flow.DeadHolder;
import io.weir.testbed.scenario.flow.Hoarder;
import io.weir.testbed.scenario.flow.NetworkBreak;
import io.weir.testbed.scenario.flow.SlowButAlive;
import java.time.Duration;

/** The scenarios of consumers and their connections. */
public final class ClientSuites {
  private ClientSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.CONTRACTS;
    listing.add(suite, "c-cut", new LostConnection(false), Need.RELEASE_2012);
    listing.add(suite, "c-new-instance", new LostConnection(true), Need.RELEASE_2012);
    listing.add(suite, "c-topic-lease", new Expiry(Duration.ofSeconds(2), 1), Need.RELEASE_2012);
    listing.add(suite, "c-expiries", new Expiry(Duration.ofMillis(200), 12), Need.RELEASE_2012);
    listing.add(
        suite,
        "c-oversized",
        new RegionError(RegionError.Cause.OVERSIZED_ENTRY),
        Need.RELEASE_2012);
    listing.add(
        suite,
        "c-unreadable-wal",
        new RegionError(RegionError.Cause.UNREADABLE_WAL),
        Need.RELEASE_2012);
    listing.add(suite, "c-progress-view", new ProgressAfterRestart(), Need.RELEASE_2012);

    suite = Suite.LIVENESS;
    listing.add(suite, "dead-holder", new DeadHolder(Mode.LIVE, false));
    listing.add(suite, "dead-holder-returns", new DeadHolder(Mode.LIVE, true));
    listing.add(suite, "break", new NetworkBreak(Mode.LIVE));
    listing.add(suite, "c-dead-holder", new DeadHolder(Mode.CONSENSUS, false));
    listing.add(suite, "c-dead-holder-returns", new DeadHolder(Mode.CONSENSUS, true));
    listing.add(suite, "c-break", new NetworkBreak(Mode.CONSENSUS));
    listing.add(suite, "c-slow-but-alive", new SlowButAlive());
    listing.add(suite, "c-hoarder", new Hoarder());
  }
}
