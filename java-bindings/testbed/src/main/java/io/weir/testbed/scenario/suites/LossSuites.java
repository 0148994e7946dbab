package io.weir.testbed.scenario.suites;

import io.weir.testbed.launcher.Tripwire;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.common.NodeByNode;
import io.weir.testbed.scenario.flow.PipeDeal;
import io.weir.testbed.scenario.losses.ClusterLag;
import io.weir.testbed.scenario.losses.CrashTwice;
import io.weir.testbed.scenario.losses.CrashedSender;
import io.weir.testbed.scenario.losses.FollowersCrash;
import io.weir.testbed.scenario.losses.FreshStarts;
import io.weir.testbed.scenario.losses.HostThrows;
import io.weir.testbed.scenario.losses.LargeBacklogs;
import io.weir.testbed.scenario.losses.LastConsumer;
import io.weir.testbed.scenario.losses.LateSuccessor;
import io.weir.testbed.scenario.losses.LeaderReturns;
import io.weir.testbed.scenario.losses.Migration;
import io.weir.testbed.scenario.losses.NackOrder;
import io.weir.testbed.scenario.losses.RestartedLeader;
import io.weir.testbed.scenario.losses.ReturningReplica;
import io.weir.testbed.scenario.pipe.FileLag;
import io.weir.testbed.scenario.pipe.ReadAhead;

/** The scenarios in which rows could go missing. */
public final class LossSuites {
  private LossSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.LOSSES;
    listing.add(suite, "late-region-lag", new FileLag(false));
    listing.add(suite, "last-consumer", new LastConsumer(Mode.LIVE));
    listing.add(suite, "lag-throws", new HostThrows(Mode.LIVE, Tripwire.FILE_COUNT));
    listing.add(suite, "c-last-consumer", new LastConsumer(Mode.CONSENSUS));
    listing.add(suite, "c-lag-throws", new HostThrows(Mode.CONSENSUS, Tripwire.WAL_END));
    listing.add(suite, "c-poll-throws", new HostThrows(Mode.CONSENSUS, Tripwire.QUEUE_POLL));
    listing.add(suite, "c-crash-twice", new CrashTwice(5));
    listing.add(Suite.LOSSES_LONG, "c-crash-idle", new CrashTwice(0));
    listing.add(suite, "c-server-frame", new LargeBacklogs(2, 1, 45));
    listing.add(suite, "c-rpc-buffers", new LargeBacklogs(4, 3, 70));

    listing.add(suite, "nack-order", new NackOrder());

    suite = Suite.LOSSES_LONG;
    listing.add(suite, "c-cluster-lag", new ClusterLag());
    listing.add(suite, "c-leader-returns", new LeaderReturns());
    listing.add(suite, "c-restarted-leader", new RestartedLeader(false));
    listing.add(suite, "c-crashed-leader", new RestartedLeader(true));
    listing.add(suite, "c-followers-crash", new FollowersCrash());
    listing.add(suite, "c-migrate", new Migration());
    listing.add(suite, "c-crashed-sender", new CrashedSender());
    listing.add(suite, "c-successor", new LateSuccessor(0, false));
    listing.add(suite, "c-successor-backlog", new LateSuccessor(50, false));
    listing.add(suite, "c-successor-restarts", new LateSuccessor(50, true));
    listing.add(suite, "returning-replica", new ReturningReplica(Mode.LIVE));
    listing.add(suite, "c-returning-replica", new ReturningReplica(Mode.CONSENSUS));
    listing.add(suite, "c-rpc-buffers-40", new LargeBacklogs(4, 40, 12));
    listing.add(suite, "c-fresh-starts", new FreshStarts(20));

    suite = Suite.LONG;
    listing.add(suite, "node-by-node", new NodeByNode(Mode.LIVE));
    listing.add(suite, "read-ahead", new ReadAhead());
    listing.add(suite, "c-fresh-starts-100", new FreshStarts(100));

    listing.add(suite, "pipe-deal", new PipeDeal());
  }
}
