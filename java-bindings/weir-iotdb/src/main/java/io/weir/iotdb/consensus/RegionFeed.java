package io.weir.iotdb.consensus;

import io.weir.Backlog;
import io.weir.BacklogSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** One Region's queue in the host, as it feeds Weir's: its rows, its commits and its lag. */
final class RegionFeed implements BacklogSource {
  final Place place;
  final Outbox outbox;
  final Intake intake;

  private final RegionQueue queue;
  private final QueueStarter starter;
  private final WriteTimes writeTimes = new WriteTimes();
  private volatile OptionalLong oldestMs = OptionalLong.empty();

  RegionFeed(Place place, PendingErrors errors, LongSupplier messageIds) {
    Room.Share share = place.room.new Share();
    this.place = place;
    this.queue = place.queue;
    this.starter = new QueueStarter(queue, place.label, place.group.clock());
    this.outbox = new Outbox(place, share, messageIds);
    this.intake = new Intake(place, outbox, share, starter, errors);
  }

  RegionQueue queue() {
    return queue;
  }

  /** Reads the parts in the order that entries pass them, so one on the move is not missed. */
  @Override
  public void report(Backlog backlog) {
    intake.checkHost();
    outbox.checkStore();
    if (queue.isDormant() && (queue.isLeader() || !queue.knowsLeader())) {
      // Until it wakes, its read index is the WAL's end, whatever its backlog.
      backlog.unknown();
    }
    if (!queue.isLeader()) {
      // What a follower has in memory is its leader's to deliver.
      return;
    }
    OptionalLong inFiles = queue.filling().owedEntries();
    if (!inFiles.isPresent()) {
      backlog.unknown();
    }
    long nextIndex = queue.nextIndex();
    backlog.wal(queue.walIndex(), nextIndex).pending(queue.pending()).buffered(queue.buffered());
    backlog.lingering(queue.lingering() + inFiles.orElse(0) + queue.uncommitted());
  }

  /** Commits the events whose rows are all settled. One that the host refuses is tried again. */
  void commitSettled() {
    List<Object> refused = new ArrayList<>();
    Object event = null;
    try {
      while ((event = outbox.settled.poll()) != null) {
        if (!queue.commit(event) && queue.generationOf(event) == queue.generation()) {
          refused.add(event);
        }
      }
    } finally {
      if (event != null) {
        refused.add(event);
      }
      outbox.settled.addAll(refused);
    }
  }

  /** An event is stamped by its last entry, and the looks go back only to this process's start. */
  void noteAge(OptionalLong lag) {
    if (!queue.isLeader() || !lag.isPresent()) {
      oldestMs = OptionalLong.empty();
      return;
    }
    OptionalLong seen =
        writeTimes.oldestMs(queue.walIndex(), lag.getAsLong(), place.group.clock().wallMs());
    oldestMs =
        Stream.of(seen, queue.oldestEventMs())
            .filter(OptionalLong::isPresent)
            .mapToLong(OptionalLong::getAsLong)
            .min();
  }

  OptionalLong ageMs() {
    OptionalLong since = oldestMs;
    return since.isPresent()
        ? OptionalLong.of(Math.max(0, place.group.clock().wallMs() - since.getAsLong()))
        : since;
  }

  void tend() {
    queue.tend();
    starter.startUnpolled();
  }
}
