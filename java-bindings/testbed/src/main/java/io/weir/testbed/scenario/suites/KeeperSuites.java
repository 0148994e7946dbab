package io.weir.testbed.scenario.suites;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.keeper.Endings;
import io.weir.testbed.scenario.keeper.Expiry;
import io.weir.testbed.scenario.keeper.ExpiryOverRestarts;
import io.weir.testbed.scenario.keeper.FrozenNode;
import io.weir.testbed.scenario.keeper.LongStart;
import io.weir.testbed.scenario.keeper.NewLogin;
import io.weir.testbed.scenario.keeper.Redeploy;
import io.weir.testbed.scenario.keeper.RemovedNode;
import io.weir.testbed.scenario.keeper.RestartedPeer;
import io.weir.testbed.scenario.keeper.Restarts;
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
    listing.add(suite, "c-endings", new Endings(Mode.CONSENSUS, false));
    listing.add(suite, "endings-table", new Endings(Mode.LIVE, true), need);
    listing.add(suite, "c-expiry", new Expiry());
    listing.add(suite, "c-frozen-node", new FrozenNode(false));

    suite = Suite.DURABLE_LONG;
    listing.add(suite, "c-frozen-consumer", new TimedOut(TimedOut.Absence.FROZEN));
    listing.add(suite, "c-frozen-over-restart", new TimedOut(TimedOut.Absence.FROZEN_OVER_RESTART));
    listing.add(suite, "c-frozen-past-expiry", new TimedOut(TimedOut.Absence.FROZEN_PAST_EXPIRY));
    listing.add(suite, "c-long-start", new LongStart());
    listing.add(suite, "c-kept-over-restart", new Restarts(Restarts.Course.CLOSED));
    listing.add(suite, "c-closed-late", new Restarts(Restarts.Course.CLOSED_LATE));
    listing.add(suite, "c-kept-without-agent", new Restarts(Restarts.Course.WITHOUT_AGENT));
    listing.add(suite, "c-adopted", new Restarts(Restarts.Course.BEFORE_AGENT));
    listing.add(suite, "c-new-password", new NewLogin(NewLogin.Change.PASSWORD));
    listing.add(suite, "c-new-user", new NewLogin(NewLogin.Change.USER));
    listing.add(suite, "c-dropped-user", new NewLogin(NewLogin.Change.USER_DROPPED_FIRST));
    listing.add(suite, "endings", new Endings(Mode.LIVE, false), need);
    listing.add(suite, "c-endings-table", new Endings(Mode.CONSENSUS, true));
    listing.add(suite, "c-expiry-3", new ExpiryOverRestarts());
    listing.add(suite, "c-redeploy-3", new Redeploy(Mode.CONSENSUS, false, Setups.REPLICATED));
    listing.add(suite, "redeploy-3", new Redeploy(Mode.LIVE, false, Setups.REPLICATED), need);
    listing.add(suite, "c-frozen-stock-node", new FrozenNode(true));
    listing.add(suite, "restarted-peer", new RestartedPeer(), need);
    listing.add(suite, "c-removed-node", new RemovedNode());
  }
}
