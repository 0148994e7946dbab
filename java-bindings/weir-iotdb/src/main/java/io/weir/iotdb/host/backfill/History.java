package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.keeper.DurableSubscriptions;
import io.weir.iotdb.weave.Wired;
import java.util.Optional;

/** A request for a subscription's stored rows, by {@code start-from} or {@code weir replay}. */
final class History {
  private final long id;
  private final long from;

  private History(long id, long from) {
    this.id = id;
    this.from = from;
  }

  /** The newest request. */
  static Optional<History> askedOf(HostQueue queue) {
    return Wired.get(DurableSubscriptions.class)
        .historyAsked(queue.group(), queue.topic())
        .map(asked -> new History(asked.id(), asked.from()));
  }

  long id() {
    return id;
  }

  boolean isAnsweredIn(Progress progress) {
    return id <= progress.of(Marks.HISTORY).timeMs;
  }

  long from() {
    return from;
  }

  Progress answeredIn(Progress progress) {
    return progress.reaching(Marks.HISTORY, new Position(id, 0));
  }
}
