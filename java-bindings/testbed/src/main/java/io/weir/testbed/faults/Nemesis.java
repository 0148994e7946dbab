package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Network;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries faults out. When one returns it is over, unless it lasts to the episode's end. */
record Nemesis(Cluster cluster, Workload workload, Consumers consumers, LossCounts losses) {
  /** Longer than a lease and than a consumer's timeout, and about as long as IoTDB's patience. */
  private static final Duration PAUSE = Duration.ofSeconds(20);

  /** IoTDB gives a consumer three heartbeats, which by default are 30 s apart. */
  private static final Duration LONG_PAUSE = Duration.ofSeconds(100);

  /** After 20 s the ConfigNode gives a node up, and the node fences itself. */
  private static final Duration PARTITION = Duration.ofSeconds(30);

  /** What a lone replica takes before it stops too. */
  private static final int CALLS_ALONE = 50;

  void inflict(Fault fault, Lane lane) {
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
      case RESTART_IN_TURN -> {
        end(List.of(leader), Node::stop);
        region.awaitLeader(follower::equals);
        lane.awaitCalls(CALLS_ALONE);
        bounce(List.of(follower), Node::stop);
      }
      case LEADER_DIES -> end(List.of(leader), Node::kill);
      case PAUSE_LEADER -> pause(leader, PAUSE);
      case PAUSE_FOLLOWER -> pause(follower, PAUSE);
      case LONG_PAUSE_LEADER -> pause(leader, LONG_PAUSE);
      case CUT_OFF_LEADER -> cut(leader, allBut(leader));
      case CUT_OFF_FOLLOWER -> cut(follower, allBut(follower));
      case SPLIT_REPLICAS -> cut(leader, List.of(follower));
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
  private void pause(Node node, Duration time) {
    node.pauseDuring(() -> Wait.sleep(time));
    cluster.awaitRunning(node);
  }

  private void cut(Node node, List<Node> others) {
    Network.cutDuring(node, others, () -> Wait.sleep(PARTITION));
    cluster.awaitRunning(node);
  }

  private List<Node> allBut(Node node) {
    return Stream.concat(Stream.of(cluster.configNode()), cluster.dataNodes().stream())
        .filter(other -> !other.equals(node))
        .toList();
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
