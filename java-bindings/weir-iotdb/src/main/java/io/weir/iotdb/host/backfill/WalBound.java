package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.WalBudget;
import io.weir.iotdb.support.Chore;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.storageengine.dataregion.wal.WALManager;

/**
 * Bounds the WAL that subscriptions hold on this node. IoTDB's only bound is the throttle, at which
 * every database's writes fail. What replicas and memtables need stays, as it would without them.
 */
final class WalBound {
  private volatile OptionalLong usedPercent = OptionalLong.empty();

  OptionalLong usedPercent() {
    return usedPercent;
  }

  void keep(Collection<Filler> fillers, OptionalLong givenLimit) {
    Map<WalLog, Long> firstNeeded = new HashMap<>();
    fillers.forEach(filler -> firstNeeded.merge(filler.log(), filler.firstNeededFile(), Math::min));
    WalBudget<WalLog> budget = new WalBudget<>();
    firstNeeded.forEach((log, first) -> budget.add(log, log.contents.files(), first));
    long limit = givenLimit.orElseGet(() -> defaultLimit(budget, firstNeeded.keySet()));
    usedPercent = OptionalLong.of(budget.usedPercent(limit));
    Map<WalLog, Long> cuts = budget.cut(limit);
    if (cuts.isEmpty()) {
      return;
    }
    cuts.forEach(WalLog::cutBefore);
    Chore.forEach(fillers, filler -> filler.queue().tellRetention());
    // Its own timer comes every 20 s, and a disk can fill sooner.
    WALManager.getInstance().syncDeleteOutdatedFilesInWALNodes();
  }

  private static long defaultLimit(WalBudget<WalLog> budget, Collection<WalLog> logs) {
    return budget.defaultLimit(
        IoTDBDescriptor.getInstance().getConfig().getThrottleThreshold(),
        // A Region that has just gone has no folder, and so no space.
        logs.stream().mapToLong(WalLog::freeDiskBytes).filter(bytes -> bytes > 0).min().orElse(0));
  }
}
