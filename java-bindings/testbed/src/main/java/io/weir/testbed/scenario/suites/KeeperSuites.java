package io.weir.testbed.scenario.suites;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.keeper.FrozenNode;
import io.weir.testbed.scenario.keeper.Redeploy;
import io.weir.testbed.scenario.keeper.TimedOut;

/** The scenarios of subscriptions that outlive their consumers. */
public final class KeeperSuites {
  private KeeperSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.DURABLE;
    Need need = Need.RELEASE_2012;
    listing.add(suite, "c-redeploy", new Redeploy(Mode.CONSENSUS, false, Setup.PLAIN));
    listing.add(suite, "redeploy", new Redeploy(Mode.LIVE, false, Setup.PLAIN), need);
    listing.add(suite, "c-redeploy-table", new Redeploy(Mode.CONSENSUS, true, Setup.PLAIN));
    listing.add(suite, "redeploy-table", new Redeploy(Mode.LIVE, true, Setup.PLAIN), need);
    listing.add(suite, "c-killed-consumer", new TimedOut(TimedOut.Absence.KILLED));
    listing.add(suite, "c-frozen-node", new FrozenNode(false));

    suite = Suite.DURABLE_LONG;
    listing.add(suite, "c-frozen-consumer", new TimedOut(TimedOut.Absence.FROZEN));
    listing.add(suite, "c-frozen-over-restart", new TimedOut(TimedOut.Absence.FROZEN_OVER_RESTART));
    listing.add(suite, "c-redeploy-3", new Redeploy(Mode.CONSENSUS, false, Setups.REPLICATED));
    listing.add(suite, "redeploy-3", new Redeploy(Mode.LIVE, false, Setups.REPLICATED), need);
    listing.add(suite, "c-frozen-stock-node", new FrozenNode(true));
  }
}
