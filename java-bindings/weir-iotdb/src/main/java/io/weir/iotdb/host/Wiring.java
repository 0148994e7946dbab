package io.weir.iotdb.host;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.consensus.Room;
import io.weir.iotdb.host.backfill.Backfill;
import io.weir.iotdb.host.backfill.Fillers;
import io.weir.iotdb.host.common.Connections;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.HostCatalog;
import io.weir.iotdb.host.common.HostStart;
import io.weir.iotdb.host.common.ReceiverHooks;
import io.weir.iotdb.host.common.ReceiverSeams;
import io.weir.iotdb.host.common.Serving;
import io.weir.iotdb.host.common.SubscriptionSwitch;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.ConsensusHooks;
import io.weir.iotdb.host.consensus.ProgressWatch;
import io.weir.iotdb.host.consensus.ProtocolWatch;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.host.keeper.DurableSubscriptions;
import io.weir.iotdb.host.keeper.KeeperPart;
import io.weir.iotdb.host.losses.LossRecord;
import io.weir.iotdb.host.metrics.Metrics;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.host.pipe.PipeDeal;
import io.weir.iotdb.host.pipe.QueueHooks;
import io.weir.iotdb.host.repairs.AbsentEntries;
import io.weir.iotdb.host.repairs.AlterTopic;
import io.weir.iotdb.host.repairs.CrashedWal;
import io.weir.iotdb.host.repairs.DeadPeers;
import io.weir.iotdb.host.repairs.EntryNumbers;
import io.weir.iotdb.host.repairs.GoneWriters;
import io.weir.iotdb.host.repairs.HistoryOrder;
import io.weir.iotdb.host.repairs.HistoryProgress;
import io.weir.iotdb.host.repairs.IdleSpin;
import io.weir.iotdb.host.repairs.IdleWriters;
import io.weir.iotdb.host.repairs.KeepSeeks;
import io.weir.iotdb.host.repairs.KeepWal;
import io.weir.iotdb.host.repairs.LateHandshake;
import io.weir.iotdb.host.repairs.LateLoads;
import io.weir.iotdb.host.repairs.Linger;
import io.weir.iotdb.host.repairs.LiveWriters;
import io.weir.iotdb.host.repairs.LogInterval;
import io.weir.iotdb.host.repairs.MissedLeader;
import io.weir.iotdb.host.repairs.NewestProgress;
import io.weir.iotdb.host.repairs.OldReadError;
import io.weir.iotdb.host.repairs.OldestFirst;
import io.weir.iotdb.host.repairs.OtherPipes;
import io.weir.iotdb.host.repairs.OvertakenWrites;
import io.weir.iotdb.host.repairs.ParserSlot;
import io.weir.iotdb.host.repairs.PipeBacklog;
import io.weir.iotdb.host.repairs.QueueRolls;
import io.weir.iotdb.host.repairs.RefusedWrites;
import io.weir.iotdb.host.repairs.ReplicatedWrites;
import io.weir.iotdb.host.repairs.ReusedNumbers;
import io.weir.iotdb.host.repairs.SealWal;
import io.weir.iotdb.host.repairs.SeekEnd;
import io.weir.iotdb.host.repairs.SnapshotEnd;
import io.weir.iotdb.host.repairs.SplitWrites;
import io.weir.iotdb.host.repairs.StoreProgress;
import io.weir.iotdb.host.repairs.TellProgress;
import io.weir.iotdb.host.repairs.WholeWrites;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.ops.Operations;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.HookFailures;
import io.weir.iotdb.weave.Part;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Makes the agent's objects, and hands each its collaborators and the one clock. That starts
 * nothing and needs no class of IoTDB: a part starts its own work once it is applied.
 */
final class Wiring {
  private final Clock clock;
  private final DataNodeFacts facts;
  private final HookFailures failures = new HookFailures();
  private final Groups groups;
  private final NodeStatus status;
  private final List<Part> parts;

  /**
   * Wires the parts.
   *
   * @param loaded the names of the classes that the JVM has loaded
   * @param report what has become of the parts
   */
  Wiring(
      AgentOptions options,
      Clock clock,
      Supplier<Set<String>> loaded,
      Supplier<HostReport> report) {
    this.clock = clock;
    this.facts = new DataNodeFacts(options);
    LossBook losses = new LossBook(clock);
    this.groups = new Groups(options, facts, losses, clock);
    PageStore pages = new PageStore(options.replayMemoryBytes(), options.spillDir(), clock);
    Protocol protocol = new Protocol();
    this.status = new NodeStatus(groups, pages, protocol, failures, report, clock);

    HostStart start = new HostStart(groups, loaded);
    Serving serving = new Serving();
    Connections connections = new Connections(groups);
    ReceiverHooks requests = new ReceiverHooks(groups, facts, clock);
    ReceiverSeams receiver = new ReceiverSeams(groups, facts, connections, requests);
    PipeDeal deal = new PipeDeal(new Leaders(new HostCatalog(), clock));
    Leaders leaders = new Leaders(new HostCatalog(), clock);
    Upkeep upkeep = new Upkeep();
    ConsensusHooks consensus =
        new ConsensusHooks(
            groups, leaders, upkeep, new Room(pages, Runtime.getRuntime().maxMemory()));
    DurableSubscriptions durable = new DurableSubscriptions(groups, serving, clock);

    this.parts =
        Arrays.asList(
            new SubscriptionSwitch(options.enableSubscription()),
            new PipeBroker(receiver, new QueueHooks(groups, pages, requests, deal::spreadOf)),
            deal,
            new OtherPipes(),
            new LogInterval(),
            new ParserSlot(),
            new OldestFirst(),
            new HistoryOrder(),
            new PipeBacklog(clock),
            new HistoryProgress(),
            new SplitWrites(),
            new ReusedNumbers(),
            new LateLoads(clock),
            new OvertakenWrites(),
            new AlterTopic(groups),
            new SnapshotEnd(),
            new ConsensusBroker(receiver, consensus),
            new KeeperPart(groups, durable, connections, clock),
            new EntryNumbers(),
            new IdleSpin(),
            new ProgressWatch(groups.unstoredProgress()),
            new ProtocolWatch(protocol),
            new Metrics(status, start),
            new LossRecord(losses, start),
            new LateHandshake(),
            new QueueRolls(),
            new WholeWrites(),
            new RefusedWrites(),
            new SeekEnd(),
            new KeepWal(serving),
            new CrashedWal(clock),
            new SealWal(upkeep, clock),
            new NewestProgress(),
            new TellProgress(upkeep, clock),
            new StoreProgress(upkeep, clock),
            new KeepSeeks(leaders),
            new Backfill(new Fillers(groups, durable, consensus, clock), serving),
            new MissedLeader(upkeep, leaders),
            new ReplicatedWrites(upkeep),
            new LiveWriters(leaders),
            new GoneWriters(upkeep),
            new IdleWriters(),
            new AbsentEntries(clock),
            new OldReadError(),
            new Linger(clock),
            new DeadPeers());
  }

  /** All that the agent can do to a host. A part comes after those that it needs. */
  List<Part> parts() {
    return parts;
  }

  /** Call it before the parts are applied. */
  void prepare(HostReport host) {
    failures.install();
    if (!host.unservedBrokers().isEmpty()) {
      facts.leaveSizeCheckToHost();
    }
  }

  void startOperations() {
    Operations.start(status, groups, clock);
  }
}
