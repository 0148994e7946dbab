package io.weir.iotdb.pipe;

import io.weir.iotdb.support.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The numbers of a Region's loaded files, until no file with a lower one is expected any more.
 *
 * <p>Only the node that runs a load knows of it from its start. A replica learns of it with its
 * first piece, which the loader sends when its buffer is full. So a number waits for a while, and
 * then for the loads of which the replica has pieces.
 *
 * @param <N> a file's number
 */
public final class SettlingLoads<N> {
  static final long WAIT_MS = 60_000;

  private final Clock clock;
  private final Supplier<Set<String>> underWay;
  private final Deque<Landed<N>> recent = new ArrayDeque<>();

  /** Those that have waited, and the loads that were under way by then. */
  private List<N> due = new ArrayList<>();

  private final Set<String> awaited = new HashSet<>();

  private static final class Landed<N> {
    final N number;
    final long atMs;

    Landed(N number, long atMs) {
      this.number = number;
      this.atMs = atMs;
    }
  }

  /**
   * @param underWay gives the names of the loads of which this node has pieces
   */
  public SettlingLoads(Clock clock, Supplier<Set<String>> underWay) {
    this.clock = clock;
    this.underWay = underWay;
  }

  public void landed(N number) {
    recent.add(new Landed<>(number, clock.monotonicMs()));
  }

  /** Gives each number once. */
  public List<N> takeSettled() {
    if (due.isEmpty()) {
      while (!recent.isEmpty() && clock.monotonicMs() - recent.peek().atMs >= WAIT_MS) {
        due.add(recent.remove().number);
      }
      if (due.isEmpty()) {
        return Collections.emptyList();
      }
      awaited.addAll(underWay.get());
    }
    awaited.retainAll(underWay.get());
    if (!awaited.isEmpty()) {
      return Collections.emptyList();
    }
    List<N> settled = due;
    due = new ArrayList<>();
    return settled;
  }
}
