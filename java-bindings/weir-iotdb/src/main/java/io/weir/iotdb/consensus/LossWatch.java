package io.weir.iotdb.consensus;

import io.weir.LossCause;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;

/** Works out, from what happens to one Region's WAL and replicas, which entries will never come. */
public final class LossWatch {
  private final BiConsumer<LossCause, OptionalLong> report;
  private final Set<Integer> replicas = new HashSet<>();

  /** For each replica that has joined, the count of the Region's entries at that time. */
  private final Map<Integer, Long> joinedAt = new HashMap<>();

  /** Entries before this index were never owed, or are counted. */
  private long floor;

  private long unreadableFiles;

  public LossWatch(
      long firstIndex, Set<Integer> replicas, BiConsumer<LossCause, OptionalLong> report) {
    this.floor = firstIndex;
    this.replicas.addAll(replicas);
    this.report = report;
  }

  /** A seek to the beginning asks for what the WAL still has, and no more. */
  public synchronized void sought(long firstIndex) {
    floor = firstIndex;
  }

  /**
   * The queue goes from one index to a later one. Within an undamaged WAL, such indexes were never
   * given to an entry.
   */
  public void skips(long from, long to, long firstIndex, boolean damaged) {
    long entries;
    synchronized (this) {
      long end = damaged ? to : Math.min(to, firstIndex);
      entries = end - Math.max(from, floor);
      floor = Math.max(floor, end);
    }
    lose(damaged ? LossCause.UNREADABLE : LossCause.RETENTION, entries);
  }

  /**
   * Takes the host's count of files that it could not read. Their entries show as a skip, if at
   * all.
   */
  public void unreadable(long files) {
    synchronized (this) {
      if (files == unreadableFiles) {
        return;
      }
      unreadableFiles = files;
    }
    report.accept(LossCause.UNREADABLE, OptionalLong.empty());
  }

  /** A replica that joins gets the Region's data as files. Its WAL starts empty. */
  public synchronized void look(Set<Integer> nowReplicas, long written) {
    nowReplicas.stream()
        .filter(node -> !replicas.contains(node))
        .forEach(node -> joinedAt.put(node, written));
    replicas.clear();
    replicas.addAll(nowReplicas);
    joinedAt.keySet().retainAll(nowReplicas);
  }

  public synchronized boolean hasNewcomers() {
    return !joinedAt.isEmpty();
  }

  /** Another node goes on with the Region: that one, or else any of the replicas. */
  public void handOver(OptionalInt successor, long written, long lag) {
    long entries = 0;
    synchronized (this) {
      for (int node : replicas) {
        Long before = node == successor.orElse(node) ? joinedAt.remove(node) : null;
        if (before != null) {
          entries = Math.max(entries, lag - (written - before));
        }
      }
    }
    lose(LossCause.MIGRATION, entries);
  }

  private void lose(LossCause cause, long entries) {
    if (entries > 0) {
      report.accept(cause, OptionalLong.of(entries));
    }
  }
}
