package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.repairs.CommitsPastCrash;
import io.weir.testbed.scenario.repairs.CrashAfterCommits;
import io.weir.testbed.scenario.repairs.CrashedBeforeLoad;
import io.weir.testbed.scenario.repairs.CrashedInBetween;
import io.weir.testbed.scenario.repairs.CutOnFollower;
import io.weir.testbed.scenario.repairs.CutOnFollower.Then;
import io.weir.testbed.scenario.repairs.DepartedLeader;
import io.weir.testbed.scenario.repairs.FewCommits;
import io.weir.testbed.scenario.repairs.HalfReadFile;
import io.weir.testbed.scenario.repairs.HistoryInPart;
import io.weir.testbed.scenario.repairs.HistoryInPart.Kind;
import io.weir.testbed.scenario.repairs.IdlePredecessor;
import io.weir.testbed.scenario.repairs.IdleRounds;
import io.weir.testbed.scenario.repairs.LateReplication;
import io.weir.testbed.scenario.repairs.LeaderDies;
import io.weir.testbed.scenario.repairs.LeaderWhileBinding;
import io.weir.testbed.scenario.repairs.LoneRows;
import io.weir.testbed.scenario.repairs.NamelessEntries;
import io.weir.testbed.scenario.repairs.OvertakenInPipe;
import io.weir.testbed.scenario.repairs.PassingReadError;
import io.weir.testbed.scenario.repairs.SlowPoll;
import io.weir.testbed.scenario.repairs.SlowQueues;
import io.weir.testbed.scenario.repairs.SlowStart;

/** The scenarios that provoke one fault of IoTDB's each. */
public final class RepairSuites {
  private RepairSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.REPAIRS;
    listing.add(suite, "idle-rounds", new IdleRounds(), Need.RELEASE_2012);
    listing.add(suite, "half-read-file", new HalfReadFile(), Need.RELEASE_2012);
    listing.add(suite, "c-lone-rows", new LoneRows());
    listing.add(suite, "c-slow-poll", new SlowPoll());
    listing.add(suite, "c-slow-queues", new SlowQueues());
    listing.add(suite, "c-leader-while-binding", new LeaderWhileBinding());
    listing.add(suite, "c-few-commits", new FewCommits());
    listing.add(suite, "c-slow-start", new SlowStart());
    listing.add(suite, "c-nameless-entries", new NamelessEntries());
    listing.add(suite, "c-crash-after-commits", new CrashAfterCommits());
    listing.add(suite, "overtaken-live", new OvertakenInPipe(false), Need.RELEASE_2012);
    listing.add(
        suite, "history-other-files", new HistoryInPart(Kind.OTHER_FILES), Need.RELEASE_2012);

    suite = Suite.LOSSES_LONG;
    listing.add(suite, "c-leader-dies", new LeaderDies());
    listing.add(suite, "c-idle-predecessor", new IdlePredecessor(false));
    listing.add(suite, "c-crashed-successor", new IdlePredecessor(true));
    listing.add(suite, "c-late-replication", new LateReplication());
    listing.add(suite, "c-passing-read-error", new PassingReadError());
    listing.add(suite, "c-crashed-between", new CrashedInBetween(/* ofSender= */ false));
    listing.add(suite, "c-cut-on-follower", new CutOnFollower(Mode.CONSENSUS, Then.NOTHING));
    listing.add(suite, "c-cut-replay", new CutOnFollower(Mode.CONSENSUS, Then.REPLAY));
    listing.add(suite, "c-cut-peer-leads", new CutOnFollower(Mode.CONSENSUS, Then.PEER_LEADS));
    listing.add(
        suite, "cut-on-follower", new CutOnFollower(Mode.LIVE, Then.NOTHING), Need.RELEASE_2012);
    listing.add(
        suite, "cut-peer-leads", new CutOnFollower(Mode.LIVE, Then.PEER_LEADS), Need.RELEASE_2012);
    listing.add(suite, "c-crashed-load", new CrashedBeforeLoad());
    listing.add(suite, "c-crashed-sender-between", new CrashedInBetween(/* ofSender= */ true));
    listing.add(suite, "c-commits-past-crash", new CommitsPastCrash(/* ofWriter= */ true));
    listing.add(
        suite, "c-commits-past-followers-crash", new CommitsPastCrash(/* ofWriter= */ false));
    listing.add(suite, "overtaken-history", new OvertakenInPipe(true), Need.RELEASE_2012);
    listing.add(
        suite, "history-two-leaders", new HistoryInPart(Kind.TWO_LEADERS), Need.RELEASE_2012);
    listing.add(suite, "history-same-files", new HistoryInPart(Kind.SAME_FILES), Need.RELEASE_2012);
    listing.add(suite, "c-departed-leader", new DepartedLeader());
  }
}
