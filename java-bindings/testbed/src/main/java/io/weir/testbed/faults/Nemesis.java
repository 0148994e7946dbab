package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Carries faults out. When one returns it is over, unless it lasts to the episode's end. */
record Nemesis(Cluster cluster, Workload workload, Consumers consumers, LossCounts losses) {
  /** Longer than a lease and than a consumer's timeout, and about as long as IoTDB's patience. */
  private static final Duration PAUSE = Duration.ofSeconds(20);

  void inflict(Fault fault, Workload.Lane lane) {
    Region region = lane.region();
    Node leader = region.awaitLeader();
    Node follower = region.followers().get(0);
    switch (fault) {
      case KILL_LEADER -> bounce(List.of(leader), Node::kill);
      case KILL_FOLLOWER -> bounce(List.of(follower), Node::kill);
      case KILL_ALL -> bounce(cluster.dataNodes(), Node::kill);
      case RESTART_LEADER -> bounce(List.of(leader), Node::stop);
      case RESTART_FOLLOWER -> bounce(List.of(follower), Node::stop);
      case RESTART_ALL -> bounce(cluster.dataNodes(), Node::stop);
      case LEADER_DIES -> end(List.of(leader), Node::kill);
      case PAUSE_LEADER -> pause(leader);
      case PAUSE_FOLLOWER -> pause(follower);
      case MOVE_LEADER -> region.moveLeaderTo(follower);
      case MIGRATE_LEADER -> region.migrateFrom(leader);
      case MIGRATE_FOLLOWER -> region.migrateFrom(follower);
      case OUTRUN_RETENTION -> workload.outrunRetention(lane);
      case CONSUMER_DIES -> consumers.killOne();
      case CONSUMER_RESTARTS -> consumers.restartOne();
      case CONSUMER_HANGS -> consumers.freezeOne();
      case CONSUMER_NEVER_COMMITS -> consumers.makeOneNeverCommit();
    }
  }

  /** 2.0.12 then refuses every login until it has heard from the ConfigNode again. */
  private void pause(Node node) {
    node.pauseDuring(() -> Wait.sleep(PAUSE));
    cluster.awaitRunning(node);
  }

  private void bounce(List<Node> nodes, Consumer<Node> how) {
    end(nodes, how);
    cluster.revive();
  }

  private void end(List<Node> nodes, Consumer<Node> how) {
    losses.read(nodes);
    nodes.forEach(how);
  }
}
