package io.weir.testbed.scenario.suites;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.contract.AbandonedSnapshot;
import io.weir.testbed.scenario.contract.AlterTableTopic;
import io.weir.testbed.scenario.contract.AlterTopic;
import io.weir.testbed.scenario.contract.Expiry;
import io.weir.testbed.scenario.contract.LongNames;
import io.weir.testbed.scenario.contract.LostConnection;
import io.weir.testbed.scenario.contract.ProgressAfterRestart;
import io.weir.testbed.scenario.contract.RegionError;
import io.weir.testbed.scenario.contract.ShortTimeout;
import io.weir.testbed.scenario.contract.ShutOut;
import io.weir.testbed.scenario.contract.ShutdownHook;
import io.weir.testbed.scenario.contract.SlicedPoll;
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
    listing.add(suite, "c-expiries", new Expiry(Duration.ofMillis(200), 4), Need.RELEASE_2012);
    listing.add(suite, "c-oversized", new RegionError(), Need.RELEASE_2012);
    listing.add(suite, "c-progress-view", new ProgressAfterRestart(), Need.RELEASE_2012);
    listing.add(suite, "c-hook-pull", new ShutdownHook(false));
    listing.add(suite, "c-hook-push", new ShutdownHook(true));
    listing.add(suite, "c-short-timeout", new ShortTimeout());
    listing.add(suite, "c-sliced", new SlicedPoll());
    listing.add(suite, "c-fenced", new ShutOut(ShutOut.Cause.NEW_OWNER, false));
    listing.add(suite, "c-fenced-holder", new ShutOut(ShutOut.Cause.NEW_OWNER, true));
    listing.add(suite, "c-revoked", new ShutOut(ShutOut.Cause.REVOKED_RIGHT, false));
    listing.add(suite, "c-revoked-holder", new ShutOut(ShutOut.Cause.REVOKED_RIGHT, true));
    listing.add(suite, "c-alter", new AlterTopic(Setup.PLAIN));
    listing.add(suite, "c-alter-3", new AlterTopic(Setups.REPLICATED));
    listing.add(suite, "c-alter-table", new AlterTableTopic());
    listing.add(suite, "c-long-names", new LongNames());
    listing.add(suite, "snapshot-abandoned", new AbandonedSnapshot());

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
