package io.weir.iotdb.pipe;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The host's queue of one pipe topic, which turns entries into events. */
public interface SourceQueue {
  /** Counts a poll, by which the host decides whether to prefetch in the background. */
  void notePoll();

  /** Has the host make its next event, if it can. Events arrive at {@link PipeTopic#offer}. */
  void prefetch();

  /** For each Region that feeds the topic, its entries that are in no event yet. */
  Map<Integer, Long> waitingEntries();

  /** The topic's lease, on a host that has one for each topic. At 0 or less it never ends. */
  default OptionalLong leaseMs() {
    return OptionalLong.empty();
  }

  /** Empty on a host that cannot tell. */
  default Optional<Spread> spread() {
    return Optional.empty();
  }

  /** How many of the topic's Regions each node of the cluster leads. */
  final class Spread {
    final int localNode;
    final Map<Integer, Integer> regionsByNode;

    public Spread(int localNode, Map<Integer, Integer> regionsByNode) {
      this.localNode = localNode;
      this.regionsByNode = regionsByNode;
    }
  }

  /** Runs the task unless the queue is closed, and keeps the queue from closing meanwhile. */
  void whileOpen(Runnable task);
}
