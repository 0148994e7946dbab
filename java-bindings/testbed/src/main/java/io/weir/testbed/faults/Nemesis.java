package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Membership;
import io.weir.testbed.cluster.Network;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries faults out. When one returns it is over, unless it lasts to the episode's end. */
record Nemesis(Bench bench, Workload workload, Consumers consumers) {
  /** What there is to say about a fault, and what it has shown to be wrong. */
  record Outcome(String remark, List<Problem> problems) {
    static final Outcome PLAIN = new Outcome("", List.of());

    static Outcome of(String remark) {
      return new Outcome("; " + remark, List.of());
    }
  }

  /** Longer than a lease and than a consumer's timeout, and about as long as IoTDB's patience. */
  private static final Duration PAUSE = Duration.ofSeconds(20);

  /** IoTDB gives a consumer three heartbeats, which by default are 30 s apart. */
  private static final Duration LONG_PAUSE = Duration.ofSeconds(100);

  /** After 20 s the ConfigNode gives a node up, and the node fences itself. */
  private static final Duration PARTITION = Duration.ofSeconds(30);

  /** What a lone replica takes before it stops too. */
  private static final int CALLS_ALONE = 30;

  /** Calls without a pause, among which a fault strikes. */
  private static final int BURST = 120;

  /** IoTDB's replication lets go of the WAL only at every 500th entry. */
  private static final int LONG_BURST = 500;

  private static final int PAST_RETENTION_MIB = 12;

  Outcome inflict(Fault fault, Lane lane) {
    switch (fault) {
      case LOAD_FILE -> {
        return Outcome.of(
            "loaded through " + workload.lanes().stream().map(Lane::loadFile).toList());
      }
      case OUTRUN_RETENTION -> {
        lane.writeBulk(PAST_RETENTION_MIB);
        workload.flush();
        Wait.sleep(Setups.WAL_SWEEP.multipliedBy(3));
      }
      case OUTRUN_WAL_LIMIT -> {
        // A pipe topic holds no WAL.
        return outrunWalLimit(lane.mode() == Mode.CONSENSUS ? lane : workload.lanes().get(1));
      }
      case CONSUMER_DIES -> {
        return Outcome.of(consumers.killOne());
      }
      case CONSUMER_RESTARTS -> {
        return Outcome.of(consumers.restartOne());
      }
      case CONSUMER_HANGS -> {
        return Outcome.of(consumers.freezeOne());
      }
      case CONSUMER_NEVER_COMMITS -> {
        return Outcome.of(consumers.makeOneNeverCommit());
      }
      case CLOSE_CONSUMERS -> {
        return writeUnread(consumers.closeAll());
      }
      case KILL_CONSUMERS -> {
        return writeUnread(consumers.killAll());
      }
      case CONSUMERS_TIME_OUT -> {
        return writeUnread(consumers.timeAllOut());
      }
      default -> disturb(fault, lane);
    }
    return Outcome.PLAIN;
  }

  /** The faults under which leaders may change. */
  private void disturb(Fault fault, Lane lane) {
    if (fault == Fault.MIGRATE_BACKLOG) {
      consumers.stopPolling();
      workload.write();
    }
    if (fault == Fault.LEADER_DIES) {
      // IoTDB takes no new consumer while a node is down.
      consumers.bringBack();
    }
    Cluster cluster = bench.cluster();
    Region region = lane.region();
    Node leader = region.awaitLeader();
    Node follower = region.followers().get(0);
    if (fault.movesRegions()) {
      workload.hurry(List.of(lane), LONG_BURST);
    } else {
      workload.hurry(workload.lanes(), BURST);
    }
    workload.endCalm();
    switch (fault) {
      case KILL_LEADER -> bounce(List.of(leader), Node::kill);
      case KILL_FOLLOWER -> bounce(List.of(follower), Node::kill);
      case KILL_ALL -> bounce(cluster.dataNodes(), Node::kill);
      case RESTART_LEADER -> bounce(List.of(leader), Node::stop);
      case RESTART_FOLLOWER -> bounce(List.of(follower), Node::stop);
      case RESTART_ALL -> bounce(cluster.dataNodes(), Node::stop);
      case RESTART_IN_TURN -> {
        leader.stop();
        region.awaitLeader(follower::equals);
        workload.hurry(List.of(lane), BURST);
        lane.awaitCalls(CALLS_ALONE);
        bounce(List.of(follower), Node::stop);
      }
      case LEADER_DIES -> leader.kill();
      case PAUSE_LEADER -> pause(leader, PAUSE);
      case PAUSE_FOLLOWER -> pause(follower, PAUSE);
      case LONG_PAUSE_LEADER -> pause(leader, LONG_PAUSE);
      case CUT_OFF_LEADER -> cut(leader, allBut(leader));
      case CUT_OFF_FOLLOWER -> cut(follower, allBut(follower));
      case SPLIT_REPLICAS -> cut(leader, List.of(follower));
      case MOVE_LEADER -> region.moveLeaderTo(follower);
      case MIGRATE_LEADER -> region.migrateFrom(leader);
      case MIGRATE_FOLLOWER -> region.migrateFrom(follower);
      case MIGRATE_BACKLOG -> {
        region.migrateFrom(leader);
        region.migrateFrom(follower);
      }
      case REMOVE_NODE -> new Membership(cluster).replace(leader);
      default -> throw new IllegalArgumentException(fault + " leaves the nodes alone");
    }
  }

  private Outcome writeUnread(String remark) {
    workload.write();
    return Outcome.of(remark);
  }

  /** The leader must free the file that the backlog begins in, although nobody has polled. */
  private Outcome outrunWalLimit(Lane lane) {
    consumers.stopPolling();
    workload.write();
    Node leader = lane.region().awaitLeader();
    List<Path> files = leader.walFiles(lane.region().database());
    Path first = files.get(files.size() - 1);
    long version = Node.walVersion(first);
    lane.writeBulk(Faults.WAL_LIMIT_MIB * 3 / 2);
    workload.hurry(List.of(lane), LONG_BURST);
    boolean freed =
        Wait.until(
            bench.patience(),
            () -> Node.walVersion(leader.walFiles(lane.region().database()).get(0)) > version);
    return freed
        ? Outcome.of("%s freed the backlog's WAL of %s".formatted(leader, lane))
        : new Outcome(
            "",
            List.of(
                Problem.ofDelivery(
                    "past the bound on the WAL, %s keeps %s".formatted(leader, first))));
  }

  /** 2.0.12 then refuses every login until it has heard from the ConfigNode again. */
  private void pause(Node node, Duration time) {
    node.pauseDuring(() -> Wait.sleep(time));
    bench.cluster().awaitRunning(node);
  }

  private void cut(Node node, List<Node> others) {
    Network.cutDuring(node, others, () -> Wait.sleep(PARTITION));
    bench.cluster().awaitRunning(node);
  }

  private List<Node> allBut(Node node) {
    Cluster cluster = bench.cluster();
    return Stream.concat(Stream.of(cluster.configNode()), cluster.dataNodes().stream())
        .filter(other -> !other.equals(node))
        .toList();
  }

  private void bounce(List<Node> nodes, Consumer<Node> end) {
    nodes.stream()
        .map(
            node ->
                CompletableFuture.runAsync(
                    () -> end.accept(node), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    bench.cluster().revive();
  }
}
