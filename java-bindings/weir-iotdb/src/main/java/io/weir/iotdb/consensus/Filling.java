package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.BackfillProgress;
import java.util.Optional;
import java.util.OptionalLong;

/** What backfill has to say about one Region's queue. */
public interface Filling {
  /** For a host on which that part is off. */
  Filling OFF = new Filling() {};

  /**
   * The lag that lies in files and not yet in events; empty until the files have been looked at.
   */
  default OptionalLong owedEntries() {
    return OptionalLong.of(0);
  }

  /** Whether stored rows are asked for, which must come before the events that the queue has. */
  default boolean awaitsHistory() {
    return false;
  }

  default Optional<BackfillProgress> progress() {
    return Optional.empty();
  }

  /** How near the WAL that subscriptions hold on this node is to its bound. */
  default OptionalLong walUsedPercent() {
    return OptionalLong.empty();
  }
}
