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
import io.weir.testbed.scenario.common.NodeByNode;
import io.weir.testbed.scenario.common.OverFrame;
import io.weir.testbed.scenario.common.PushConsumer;
import io.weir.testbed.scenario.common.RegionRemoval;
import io.weir.testbed.scenario.common.SwitchedOff;
import io.weir.testbed.scenario.common.TwoTopics;
import io.weir.testbed.scenario.common.WeirFails;
import io.weir.testbed.scenario.consensus.Discard;
import io.weir.testbed.scenario.consensus.EndlessBacklogs;
import io.weir.testbed.scenario.consensus.LeaseRefresh;
import io.weir.testbed.scenario.consensus.Ownership;
import io.weir.testbed.scenario.consensus.Seek;
import io.weir.testbed.scenario.consensus.StoredProgress;
import io.weir.testbed.scenario.consensus.ThreeNodes;
import io.weir.testbed.scenario.consensus.UnevenBacklogs;
import io.weir.testbed.scenario.consensus.WalLag;
import io.weir.testbed.scenario.consensus.Watermarks;
import io.weir.testbed.scenario.contract.EndlessLease;
import io.weir.testbed.scenario.contract.OtherPipes;
import io.weir.testbed.scenario.contract.SameName;

/** The scenarios of the consensus broker. */
public final class ConsensusSuites {
  private ConsensusSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.CONSENSUS_FAULTS;
    listing.add(suite, "c-ownership", new Ownership());
    listing.add(suite, "c-three-nodes", new ThreeNodes(false));
    listing.add(suite, "c-node-death", new ThreeNodes(true));
    listing.add(suite, "c-wal-lag", new WalLag());
    listing.add(suite, "c-backlogs", new UnevenBacklogs());
    listing.add(suite, "c-endless", new EndlessBacklogs());
    listing.add(suite, "c-near-frame", new NearFrame(Mode.CONSENSUS));
    listing.add(suite, "c-over-frame", new OverFrame(Mode.CONSENSUS, 1300));
    listing.add(suite, "c-close", new ComeBack(Mode.CONSENSUS, Ending.CLOSES));
    listing.add(suite, "c-mixed", new TwoTopics(Mode.CONSENSUS, Mode.LIVE));
    listing.add(suite, "c-other-pipes", new OtherPipes());
    listing.add(
        suite, "c-same-name", new SameName(Mode.CONSENSUS, Mode.CONSENSUS), Need.RELEASE_2012);
    listing.add(suite, "c-same-name-pipe", new SameName(Mode.LIVE, Mode.LIVE), Need.RELEASE_2012);
    listing.add(
        suite, "c-same-name-mixed", new SameName(Mode.LIVE, Mode.CONSENSUS), Need.RELEASE_2012);
    listing.add(
        suite, "c-same-name-end", new SameName(Mode.LIVE, Mode.SNAPSHOT), Need.RELEASE_2012);
    listing.add(suite, "c-lease-0", new EndlessLease(false), Need.RELEASE_2012);
    listing.add(suite, "c-topic-lease-0", new EndlessLease(true), Need.RELEASE_2012);
    listing.add(suite, "c-switched-off", new SwitchedOff(Mode.CONSENSUS), Need.SWITCHED_OFF);

    suite = Suite.CONSENSUS_FEATURES;
    listing.add(suite, "c-nack", new ComeBack(Mode.CONSENSUS, Ending.FAILS));
    listing.add(suite, "c-lease-end", new ComeBack(Mode.CONSENSUS, Ending.LETS_LEASE_END));
    listing.add(suite, "c-lease-refresh", new LeaseRefresh());
    listing.add(suite, "c-seek", new Seek());
    listing.add(suite, "c-watermarks", new Watermarks());
    listing.add(suite, "c-push", new PushConsumer(Mode.CONSENSUS));
    listing.add(suite, "c-lifecycle", new Lifecycle(Mode.CONSENSUS));
    listing.add(suite, "c-region-removal", new RegionRemoval(Mode.CONSENSUS));
    listing.add(suite, "c-restart", new KillAndRestart(Mode.CONSENSUS));
    listing.add(suite, "c-progress-stop", new StoredProgress(false));
    listing.add(suite, "c-progress-kill", new StoredProgress(true));
    listing.add(suite, "c-weir-fails", new WeirFails(Mode.CONSENSUS));
    listing.add(Suite.LOSSES_LONG, "c-node-by-node", new NodeByNode(Mode.CONSENSUS));
    listing.add(suite, "c-discard", new Discard());
  }
}
