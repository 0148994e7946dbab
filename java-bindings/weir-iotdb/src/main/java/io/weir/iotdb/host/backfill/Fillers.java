package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.consensus.ConsensusHooks;
import io.weir.iotdb.host.keeper.DurableSubscriptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** The node's fillers, and the threads that they share. */
public final class Fillers {
  private static final long TEND_MS = 1000;

  private final Set<Filler> fillers = ConcurrentHashMap.newKeySet();
  private final Set<TsFileResource> recovered = ConcurrentHashMap.newKeySet();
  private final WalBound bound = new WalBound();
  private final Pace pace;
  final Groups groups;
  final DurableSubscriptions subscriptions;
  final ConsensusHooks topics;
  final Clock clock;

  /** One, so that all backfills together take one core and one step's memory at most. */
  private final Executor reader =
      Executors.newSingleThreadExecutor(task -> Chore.daemon("weir-backfill", task));

  private final Executor workers =
      Executors.newCachedThreadPool(task -> Chore.daemon("weir-audit", task));

  private volatile boolean stopping;

  public Fillers(
      Groups groups, DurableSubscriptions subscriptions, ConsensusHooks topics, Clock clock) {
    this.groups = groups;
    this.subscriptions = subscriptions;
    this.topics = topics;
    this.clock = clock;
    this.pace = new Pace(clock);
  }

  void start() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopping = true));
    Chore.start("weir-wal", TEND_MS, "the upkeep of a WAL fails, and is tried again", this::tend);
  }

  public WalLog newLog(WALNode wal) {
    return new WalLog(wal, clock);
  }

  Filler add(ConsensusPrefetchingQueue queue, WalLog log) {
    Filler filler = new Filler(new HostQueue(queue, this), log, this);
    fillers.add(filler);
    filler.loads().survey();
    return filler;
  }

  private void tend() {
    fillers.removeIf(filler -> filler.queue().host.isClosed());
    List<Filler> open = new ArrayList<>(fillers);
    if (stopping || open.isEmpty()) {
      return;
    }
    try {
      Chore.forEach(open.stream().map(Filler::log).collect(Collectors.toSet()), WalLog::tend);
      Chore.forEach(open, Filler::tend);
    } finally {
      bound.keep(open, groups.options().settings().current().walLimitBytes());
    }
  }

  List<Filler> of(int region) {
    return fillers.stream()
        .filter(filler -> filler.queue().regionId().getId() == region)
        .collect(Collectors.toList());
  }

  void recovered(TsFileResource file) {
    recovered.add(file);
  }

  boolean hasRecovered(TsFileResource file) {
    return recovered.contains(file);
  }

  Stamp recoveredIn(DataRegionId region) {
    return RegionFiles.stampOf(
        recovered.stream()
            .filter(file -> file.getTsFileID().regionId == region.getId())
            .collect(Collectors.toList()));
  }

  void work(Runnable task) {
    workers.execute(task);
  }

  void read(Runnable step, Runnable done) {
    reader.execute(
        () -> {
          long beganNanos = clock.nanos();
          step.run();
          done.run();
          pace.restAfter(clock.nanosSince(beganNanos));
        });
  }

  OptionalLong walUsedPercent() {
    return bound.usedPercent();
  }
}
