package io.weir.testbed.scenario;

import io.weir.testbed.launcher.Tripwire;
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
import io.weir.testbed.scenario.consensus.EndlessBacklogs;
import io.weir.testbed.scenario.consensus.LeaseRefresh;
import io.weir.testbed.scenario.consensus.Ownership;
import io.weir.testbed.scenario.consensus.Poison;
import io.weir.testbed.scenario.consensus.Seek;
import io.weir.testbed.scenario.consensus.StoredProgress;
import io.weir.testbed.scenario.consensus.ThreeNodes;
import io.weir.testbed.scenario.consensus.UnevenBacklogs;
import io.weir.testbed.scenario.consensus.WalLag;
import io.weir.testbed.scenario.consensus.Watermarks;
import io.weir.testbed.scenario.contract.EndlessLease;
import io.weir.testbed.scenario.contract.Expiry;
import io.weir.testbed.scenario.contract.LostConnection;
import io.weir.testbed.scenario.contract.OtherPipes;
import io.weir.testbed.scenario.contract.ProgressAfterRestart;
import io.weir.testbed.scenario.contract.RegionError;
import io.weir.testbed.scenario.contract.SameName;
import io.weir.testbed.scenario.flow.DeadHolder;
import io.weir.testbed.scenario.flow.Hoarder;
import io.weir.testbed.scenario.flow.HotRegions;
import io.weir.testbed.scenario.flow.LongResponse;
import io.weir.testbed.scenario.flow.NetworkBreak;
import io.weir.testbed.scenario.flow.PipeDeal;
import io.weir.testbed.scenario.flow.RollingRestart;
import io.weir.testbed.scenario.flow.SlowButAlive;
import io.weir.testbed.scenario.flow.SlowConsumer;
import io.weir.testbed.scenario.flow.StaggeredStart;
import io.weir.testbed.scenario.flow.Variant;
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
import io.weir.testbed.scenario.losses.Retention;
import io.weir.testbed.scenario.losses.RetentionAndRestart;
import io.weir.testbed.scenario.losses.ReturningReplica;
import io.weir.testbed.scenario.operate.ChangeSettings;
import io.weir.testbed.scenario.operate.FallingBehind;
import io.weir.testbed.scenario.operate.WaysOut;
import io.weir.testbed.scenario.pipe.ExclusiveRegions;
import io.weir.testbed.scenario.pipe.FileLag;
import io.weir.testbed.scenario.pipe.Filters;
import io.weir.testbed.scenario.pipe.Formats;
import io.weir.testbed.scenario.pipe.HostMetrics;
import io.weir.testbed.scenario.pipe.LargeFile;
import io.weir.testbed.scenario.pipe.LogInterval;
import io.weir.testbed.scenario.pipe.ReadAhead;
import io.weir.testbed.scenario.speed.Drain;
import io.weir.testbed.scenario.speed.IdleCost;
import io.weir.testbed.scenario.speed.Latency;
import io.weir.testbed.scenario.startup.BadOption;
import io.weir.testbed.scenario.startup.CheckCommand;
import io.weir.testbed.scenario.startup.LoopbackOnly;
import io.weir.testbed.scenario.startup.NoLibrary;
import io.weir.testbed.scenario.startup.RepairLeftOut;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every scenario, by name. */
public final class Catalog {
  /** The scenarios that can be named together. */
  public enum Suite {
    /** Where the pipe broker goes wrong without Weir. */
    PIPE_FAULTS,
    /** What the pipe broker does well, and must go on doing. */
    PIPE_FEATURES,
    STARTUP,
    /** Takes minutes, so the tests leave it out. */
    LONG,
    CONSENSUS_FAULTS,
    CONSENSUS_FEATURES,
    /** What 2.0.12 does for a client that earlier builds do not. */
    CONTRACTS,
    /** Where rows went missing, or repeated, without a word. */
    LOSSES,
    /** The same with several nodes or many starts. */
    LOSSES_LONG,
    /** Consumers that die, hang on or lose their connection. */
    LIVENESS,
    /** How soon uneven work is done. It takes minutes, so the tests leave it out. */
    FLOW,
    /** An operator of three nodes. It takes minutes, so the tests leave it out. */
    OPERATOR,
    PIPE_SPEED,
    CONSENSUS_SPEED;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A scenario under its name. */
  public record Entry(String name, Suite suite, Scenario scenario, List<Need> needs) {
    /** Why this host cannot run it, if it cannot. */
    public Optional<String> whySkipped() {
      return needs.stream()
          .filter(need -> !need.isMet())
          .findFirst()
          .map(need -> name + " needs " + need.words() + "; name its jars in IOTDB_LIB");
    }
  }

  private static final List<Entry> ENTRIES = new ArrayList<>();

  static {
    Suite suite = Suite.PIPE_FAULTS;
    add(suite, "exclusive", new ExclusiveRegions());
    add(suite, "log-interval", new LogInterval(), Need.SPACED_WARNINGS);
    add(suite, "file-lag", new FileLag(true));
    add(suite, "two-topics", new TwoTopics(Mode.LIVE, Mode.LIVE));
    add(suite, "near-frame", new NearFrame(Mode.LIVE));
    add(suite, "over-frame", new OverFrame(Mode.LIVE, 3 * 1024));
    add(suite, "close", new ComeBack(Mode.LIVE, Ending.CLOSES));
    add(suite, "nack", new ComeBack(Mode.LIVE, Ending.FAILS));
    add(suite, "lease-end", new ComeBack(Mode.LIVE, Ending.LETS_LEASE_END));
    add(suite, "abandon", new LargeFile(true));
    add(suite, "restart", new KillAndRestart(Mode.LIVE));
    add(suite, "switched-off", new SwitchedOff(Mode.LIVE), Need.SWITCHED_OFF);

    suite = Suite.PIPE_FEATURES;
    add(suite, "live-tablets", new Formats(Mode.LIVE, false));
    add(suite, "live-tsfiles", new Formats(Mode.LIVE, true));
    add(suite, "snapshot-tablets", new Formats(Mode.SNAPSHOT, false));
    add(suite, "snapshot-tsfiles", new Formats(Mode.SNAPSHOT, true));
    add(suite, "many-pages", new LargeFile(false));
    add(suite, "filters", new Filters());
    add(suite, "push", new PushConsumer(Mode.LIVE));
    add(suite, "lifecycle", new Lifecycle(Mode.LIVE));
    add(suite, "region-removal", new RegionRemoval(Mode.LIVE));
    add(suite, "metrics", new HostMetrics());
    add(suite, "weir-fails", new WeirFails(Mode.LIVE));

    suite = Suite.STARTUP;
    add(suite, "loopback", new LoopbackOnly());
    add(suite, "check", new CheckCommand());
    add(suite, "c-repair-off", new RepairLeftOut());
    add(suite, "bad-option", new BadOption());
    add(suite, "no-library", new NoLibrary());

    suite = Suite.LONG;
    add(suite, "node-by-node", new NodeByNode(Mode.LIVE, false));
    add(suite, "read-ahead", new ReadAhead());

    suite = Suite.CONSENSUS_FAULTS;
    add(suite, "c-ownership", new Ownership());
    add(suite, "c-three-nodes", new ThreeNodes(false));
    add(suite, "c-node-death", new ThreeNodes(true));
    add(suite, "c-wal-lag", new WalLag());
    add(suite, "c-backlogs", new UnevenBacklogs());
    add(suite, "c-endless", new EndlessBacklogs());
    add(suite, "c-near-frame", new NearFrame(Mode.CONSENSUS));
    add(suite, "c-over-frame", new OverFrame(Mode.CONSENSUS, 1300));
    add(suite, "c-close", new ComeBack(Mode.CONSENSUS, Ending.CLOSES));
    add(suite, "c-mixed", new TwoTopics(Mode.CONSENSUS, Mode.LIVE));
    add(suite, "c-other-pipes", new OtherPipes());
    add(suite, "c-poison", new Poison(0));
    add(suite, "c-same-name", new SameName(Mode.CONSENSUS, Mode.CONSENSUS), Need.RELEASE_2012);
    add(suite, "c-same-name-pipe", new SameName(Mode.LIVE, Mode.LIVE), Need.RELEASE_2012);
    add(suite, "c-same-name-mixed", new SameName(Mode.LIVE, Mode.CONSENSUS), Need.RELEASE_2012);
    add(suite, "c-same-name-end", new SameName(Mode.LIVE, Mode.SNAPSHOT), Need.RELEASE_2012);
    add(suite, "c-lease-0", new EndlessLease(false), Need.RELEASE_2012);
    add(suite, "c-topic-lease-0", new EndlessLease(true), Need.RELEASE_2012);
    add(suite, "c-switched-off", new SwitchedOff(Mode.CONSENSUS), Need.SWITCHED_OFF);

    suite = Suite.CONSENSUS_FEATURES;
    add(suite, "c-nack", new ComeBack(Mode.CONSENSUS, Ending.FAILS));
    add(suite, "c-lease-end", new ComeBack(Mode.CONSENSUS, Ending.LETS_LEASE_END));
    add(suite, "c-lease-refresh", new LeaseRefresh());
    add(suite, "c-seek", new Seek());
    add(suite, "c-watermarks", new Watermarks());
    add(suite, "c-push", new PushConsumer(Mode.CONSENSUS));
    add(suite, "c-lifecycle", new Lifecycle(Mode.CONSENSUS));
    add(suite, "c-region-removal", new RegionRemoval(Mode.CONSENSUS));
    add(suite, "c-restart", new KillAndRestart(Mode.CONSENSUS));
    add(suite, "c-progress-stop", new StoredProgress(false));
    add(suite, "c-progress-kill", new StoredProgress(true));
    add(suite, "c-weir-fails", new WeirFails(Mode.CONSENSUS));
    add(suite, "c-node-by-node", new NodeByNode(Mode.CONSENSUS, false));
    add(suite, "c-discard", new Poison(Setups.DISCARD_AFTER));

    suite = Suite.CONTRACTS;
    add(suite, "c-cut", new LostConnection(false), Need.RELEASE_2012);
    add(suite, "c-new-instance", new LostConnection(true), Need.RELEASE_2012);
    add(suite, "c-topic-lease", new Expiry(Duration.ofSeconds(2), 1), Need.RELEASE_2012);
    add(suite, "c-expiries", new Expiry(Duration.ofMillis(200), 12), Need.RELEASE_2012);
    add(
        suite,
        "c-oversized",
        new RegionError(RegionError.Cause.OVERSIZED_ENTRY),
        Need.RELEASE_2012);
    add(
        suite,
        "c-unreadable-wal",
        new RegionError(RegionError.Cause.UNREADABLE_WAL),
        Need.RELEASE_2012);
    add(suite, "c-progress-view", new ProgressAfterRestart(), Need.RELEASE_2012);

    suite = Suite.LOSSES;
    add(suite, "late-region-lag", new FileLag(false));
    add(suite, "last-consumer", new LastConsumer(Mode.LIVE));
    add(suite, "lag-throws", new HostThrows(Mode.LIVE, Tripwire.FILE_COUNT));
    add(suite, "c-last-consumer", new LastConsumer(Mode.CONSENSUS));
    add(suite, "c-lag-throws", new HostThrows(Mode.CONSENSUS, Tripwire.WAL_END));
    add(suite, "c-poll-throws", new HostThrows(Mode.CONSENSUS, Tripwire.QUEUE_POLL));
    add(suite, "c-crash-twice", new CrashTwice(5));
    add(suite, "c-crash-idle", new CrashTwice(0));
    add(suite, "c-server-frame", new LargeBacklogs(2, 1, 45));
    add(suite, "c-rpc-buffers", new LargeBacklogs(4, 3, 70));
    add(suite, "c-retention", new Retention());

    add(suite, "nack-order", new NackOrder());

    suite = Suite.LOSSES_LONG;
    add(suite, "c-cluster-lag", new ClusterLag());
    add(suite, "c-leader-returns", new LeaderReturns());
    add(suite, "c-restarted-leader", new RestartedLeader(false));
    add(suite, "c-crashed-leader", new RestartedLeader(true));
    add(suite, "c-followers-crash", new FollowersCrash());
    add(suite, "c-migrate", new Migration(0));
    add(suite, "c-migrate-backlog", new Migration(50));
    add(suite, "c-crashed-sender", new CrashedSender());
    add(suite, "c-successor", new LateSuccessor(0, false));
    add(suite, "c-successor-backlog", new LateSuccessor(50, false));
    add(suite, "c-successor-restarts", new LateSuccessor(50, true));
    add(suite, "returning-replica", new ReturningReplica(Mode.LIVE));
    add(suite, "c-returning-replica", new ReturningReplica(Mode.CONSENSUS));
    add(suite, "c-retention-restart", new RetentionAndRestart());
    add(suite, "c-rpc-buffers-40", new LargeBacklogs(4, 40, 12));
    add(suite, "c-node-by-node-count", new NodeByNode(Mode.CONSENSUS, true));
    add(suite, "c-fresh-starts", new FreshStarts(20));

    suite = Suite.LONG;
    add(suite, "c-fresh-starts-100", new FreshStarts(100));

    add(suite, "pipe-deal", new PipeDeal());

    suite = Suite.LIVENESS;
    add(suite, "dead-holder", new DeadHolder(Mode.LIVE, false));
    add(suite, "dead-holder-returns", new DeadHolder(Mode.LIVE, true));
    add(suite, "break", new NetworkBreak(Mode.LIVE));
    add(suite, "c-dead-holder", new DeadHolder(Mode.CONSENSUS, false));
    add(suite, "c-dead-holder-returns", new DeadHolder(Mode.CONSENSUS, true));
    add(suite, "c-break", new NetworkBreak(Mode.CONSENSUS));
    add(suite, "c-slow-but-alive", new SlowButAlive());
    add(suite, "c-hoarder", new Hoarder());

    suite = Suite.FLOW;
    add(suite, "c-long-response", new LongResponse());
    add(suite, "c-rolling", new RollingRestart(Variant.AUTO_COMMIT));
    add(suite, "c-rolling-commit", new RollingRestart(Variant.COMMIT_EACH));
    add(suite, "c-rolling-poll", new RollingRestart(Variant.HANDOVER_AT_POLL));
    add(suite, "c-rolling-rejoin", new RollingRestart(Variant.REJOIN_WAIT));
    add(suite, "c-hot", new HotRegions(Variant.AUTO_COMMIT));
    add(suite, "c-hot-commit", new HotRegions(Variant.COMMIT_EACH));
    add(suite, "c-hot-poll", new HotRegions(Variant.HANDOVER_AT_POLL));
    add(suite, "c-hot-none", new HotRegions(Variant.UNORDERED));
    add(suite, "c-slow", new SlowConsumer(8, Variant.AUTO_COMMIT));
    add(suite, "c-slow-16", new SlowConsumer(16, Variant.AUTO_COMMIT));
    add(suite, "c-slow-poll", new SlowConsumer(8, Variant.HANDOVER_AT_POLL));
    add(suite, "c-slow-none", new SlowConsumer(8, Variant.UNORDERED));
    add(suite, "c-staggered", new StaggeredStart(Variant.AUTO_COMMIT));
    add(suite, "c-staggered-poll", new StaggeredStart(Variant.HANDOVER_AT_POLL));

    suite = Suite.OPERATOR;
    add(suite, "live-settings", new ChangeSettings(Mode.LIVE));
    add(suite, "c-live-settings", new ChangeSettings(Mode.CONSENSUS), Need.RELEASE_2012);
    add(suite, "c-ways-out", new WaysOut());
    add(suite, "c-falling-behind", new FallingBehind(), Need.PROMETHEUS);

    suite = Suite.CONSENSUS_SPEED;
    add(suite, "c-drain-1", new Drain(Mode.CONSENSUS, 1, false));
    add(suite, "c-drain-8", new Drain(Mode.CONSENSUS, 8, false));
    add(suite, "c-drain-1-lifted", new Drain(Mode.CONSENSUS, 1, true));
    add(suite, "c-drain-8-lifted", new Drain(Mode.CONSENSUS, 8, true));
    add(suite, "c-latency", new Latency(1, 300, 200));
    add(suite, "c-latency-sparse", new Latency(1, 40, 3000));
    add(suite, "c-latency-3", new Latency(3, 300, 200));
    add(suite, "c-idle-40", new IdleCost(Mode.CONSENSUS, 40));

    suite = Suite.PIPE_SPEED;
    add(suite, "drain", new Drain(Mode.LIVE, 1, false));
    add(suite, "unpolled", new IdleCost(Mode.LIVE, 0));
    add(suite, "idle-40", new IdleCost(Mode.LIVE, 40));
  }

  private Catalog() {}

  public static List<Entry> all() {
    return List.copyOf(ENTRIES);
  }

  /** The scenarios of those names or suites, in the order given. */
  public static List<Entry> select(List<String> names) {
    List<Entry> chosen = new ArrayList<>();
    for (String name : names) {
      List<Entry> found =
          ENTRIES.stream()
              .filter(
                  one ->
                      one.name.equalsIgnoreCase(name) || one.suite.label().equalsIgnoreCase(name))
              .toList();
      if (found.isEmpty()) {
        throw new IllegalArgumentException("no scenario is called '" + name + "'; see `list`");
      }
      if (found.stream().allMatch(one -> one.whySkipped().isPresent())) {
        throw new IllegalArgumentException(found.get(0).whySkipped().orElseThrow());
      }
      chosen.addAll(found);
    }
    return chosen;
  }

  /** The same scenarios, with those that can share a cluster next to each other. */
  public static List<Entry> bySetup(List<Entry> entries) {
    return entries.stream()
        .collect(
            Collectors.groupingBy(
                one -> one.scenario.setup(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** A name that begins with {@code c-} stands for a scenario of the consensus broker. */
  private static void add(Suite suite, String name, Scenario scenario, Need... more) {
    List<Need> needs = new ArrayList<>(List.of(more));
    if (name.startsWith("c-")) {
      needs.add(Need.CONSENSUS_BROKER);
    }
    ENTRIES.add(new Entry(name, suite, scenario, List.copyOf(needs)));
  }
}
