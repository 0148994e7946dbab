package io.weir.testbed.scenario.suites;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.operate.ChangeSettings;
import io.weir.testbed.scenario.operate.FailingEvent;
import io.weir.testbed.scenario.operate.FailingListener;
import io.weir.testbed.scenario.operate.FallingBehind;
import io.weir.testbed.scenario.operate.FirstSetting;
import io.weir.testbed.scenario.operate.Forgotten;
import io.weir.testbed.scenario.operate.KeptLosses;
import io.weir.testbed.scenario.operate.NoSpillDir;
import io.weir.testbed.scenario.operate.OldLongGroup;
import io.weir.testbed.scenario.operate.Redeploy;
import io.weir.testbed.scenario.operate.ReplayByCommand;
import io.weir.testbed.scenario.operate.UnstoredProgress;
import io.weir.testbed.scenario.operate.WalNearBound;
import io.weir.testbed.scenario.operate.WaysOut;
import io.weir.testbed.scenario.startup.BadOption;
import io.weir.testbed.scenario.startup.CheckCommand;
import io.weir.testbed.scenario.startup.LoopbackOnly;
import io.weir.testbed.scenario.startup.NoLibrary;
import io.weir.testbed.scenario.startup.OtherProtocol;
import io.weir.testbed.scenario.startup.RepairLeftOut;

/** The scenarios of starting and running the agent. */
public final class OperatorSuites {
  private OperatorSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.STARTUP;
    listing.add(suite, "loopback", new LoopbackOnly());
    listing.add(suite, "check", new CheckCommand());
    listing.add(suite, "c-repair-off", new RepairLeftOut());
    listing.add(suite, "bad-option", new BadOption());
    listing.add(suite, "no-library", new NoLibrary());

    suite = Suite.TRUTH;
    listing.add(suite, "failing-event", new FailingListener(Setup.PLAIN, 5));
    listing.add(suite, "c-failing-event", new FailingEvent());
    listing.add(suite, "c-unstored-progress", new UnstoredProgress());
    listing.add(suite, "first-setting", new FirstSetting());
    listing.add(suite, "c-kept-losses", new KeptLosses(/* damaged= */ false));
    listing.add(suite, "c-redeploy-status", new Redeploy(Mode.CONSENSUS));
    listing.add(suite, "c-replay-command", new ReplayByCommand(Setup.PLAIN));
    listing.add(suite, "c-ratis", new OtherProtocol("ratis.RatisConsensus"));

    suite = Suite.OPERATOR;
    listing.add(suite, "no-spill-dir", new NoSpillDir());
    listing.add(suite, "long-outage", new FailingListener(Setup.PLAIN, 8));
    listing.add(suite, "c-old-long-group", new OldLongGroup());
    listing.add(suite, "c-simple", new OtherProtocol("simple.SimpleConsensus"));
    listing.add(suite, "c-iot-v2", new OtherProtocol("iot.IoTConsensusV2"));
    listing.add(suite, "live-settings", new ChangeSettings(Mode.LIVE));
    listing.add(suite, "c-live-settings", new ChangeSettings(Mode.CONSENSUS), Need.RELEASE_2012);
    listing.add(suite, "c-ways-out", new WaysOut());
    listing.add(suite, "c-damaged-losses", new KeptLosses(/* damaged= */ true));
    listing.add(suite, "redeploy-status", new Redeploy(Mode.LIVE), Need.RELEASE_2012);
    listing.add(suite, "forgotten", new Forgotten(Mode.LIVE), Need.RELEASE_2012);
    listing.add(suite, "c-forgotten", new Forgotten(Mode.CONSENSUS));
    listing.add(suite, "c-wal-near-bound", new WalNearBound());
    listing.add(suite, "c-replay-on-three", new ReplayByCommand(Setups.REPLICATED));
    listing.add(suite, "c-falling-behind", new FallingBehind(), Need.PROMETHEUS);
  }
}
