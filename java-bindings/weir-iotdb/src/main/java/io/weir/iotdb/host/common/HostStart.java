package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Groups;
import java.util.Set;
import java.util.function.Supplier;

/** Tells when the DataNode has started. Until then its classes must be left alone. */
public final class HostStart {
  /** A DataNode loads it once its metric service runs. */
  private static final String BINDER = "org.apache.iotdb.db.service.metrics.DataNodeMetricsHelper";

  private final Groups groups;
  private final Supplier<Set<String>> loadedClasses;
  private volatile boolean over;

  public HostStart(Groups groups, Supplier<Set<String>> loadedClasses) {
    this.groups = groups;
    this.loadedClasses = loadedClasses;
  }

  public boolean isOver() {
    if (!over && (groups.everOpened() || loadedClasses.get().contains(BINDER))) {
      over = true;
    }
    return over;
  }
}
