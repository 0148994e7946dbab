package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What subscriptions can read of one Region's WAL, and what has gone since the node started. */
public final class WalContents {
  private final TreeMap<Long, WalFile> files = new TreeMap<>();

  /** The ends of the files that have gone, and by node their last numbers. */
  private Progress gone = Progress.NONE;

  private Map<Integer, Long> goneNumbers = Collections.emptyMap();
  private Map<Integer, Long> goneWhole = Collections.emptyMap();
  private boolean droppedUnread;

  public synchronized WalContents copy() {
    WalContents copy = new WalContents();
    copy.files.putAll(files);
    copy.gone = gone;
    copy.goneNumbers = goneNumbers;
    copy.goneWhole = goneWhole;
    copy.droppedUnread = droppedUnread;
    return copy;
  }

  public synchronized void add(WalFile file) {
    files.put(file.version, file);
  }

  /** The oldest first. */
  public synchronized List<WalFile> files() {
    return new ArrayList<>(files.values());
  }

  /** That file is freed or damaged. If it was never added, nobody knows what it had. */
  public synchronized void remove(long version) {
    WalFile file = files.remove(version);
    if (file == null) {
      droppedUnread = true;
    } else {
      gone = gone.reaching(file.ends());
      goneNumbers = Stamp.highest(goneNumbers, file.last);
      goneWhole = Stamp.highest(goneWhole, file.lastWhole());
    }
  }

  public synchronized boolean hasDroppedUnread() {
    return droppedUnread;
  }

  /** Whether a file that is known to have gone had an entry that is owed. */
  public synchronized boolean hasDroppedPast(Progress progress) {
    return !progress.covers(gone);
  }

  /** The oldest file with an entry that is owed, or {@link Long#MAX_VALUE}. */
  public synchronized long firstNeededBy(Progress progress) {
    return files.values().stream()
        .filter(file -> !progress.covers(file.ends()))
        .mapToLong(file -> file.version)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** Where the entries end that this WAL has or had. */
  public synchronized Progress ends() {
    return files.values().stream().map(WalFile::ends).reduce(gone, Progress::reaching);
  }

  /** The same as each node's last number. */
  public synchronized Map<Integer, Long> lastNumbers() {
    return files.values().stream().map(file -> file.last).reduce(goneNumbers, Stamp::highest);
  }

  /** Those of the last numbers whose write this WAL has or had only in part. */
  synchronized Map<Integer, Long> cutWrites() {
    Map<Integer, Long> cut = new HashMap<>(lastNumbers());
    files.values().stream()
        .map(WalFile::lastWhole)
        .reduce(goneWhole, Stamp::highest)
        .forEach(cut::remove);
    return cut;
  }

  /** By node, its last nameless entry that is committed, with all that this WAL had before it. */
  public synchronized Map<Integer, Long> lastNamelessCoveredBy(Progress progress) {
    return hasDroppedPast(progress) || droppedUnread
        ? Collections.emptyMap()
        : files.headMap(firstNeededBy(progress)).values().stream()
            .map(file -> file.lastNameless)
            .reduce(Collections.emptyMap(), Stamp::highest);
  }

  /**
   * Whether the replica has an owed entry that no readable file has.
   *
   * <p>A node numbers its writes one by one, but a write may leave no entry. So a missing number
   * counts only where a file is missing too, or after the node's last entry.
   *
   * @param stored by node, the last entry in the Region's TsFiles
   */
  public synchronized boolean lacksEntries(Progress progress, Map<Integer, Long> stored) {
    Map<Integer, Long> reached = new HashMap<>();
    // The nodes with an entry since the last missing file, and those of them that may have more.
    Set<Integer> unbroken = new HashSet<>();
    Set<Integer> continued = new HashSet<>();
    long next = 0;
    for (WalFile file : files.values()) {
      if (file.version != next) {
        unbroken.clear();
        continued.clear();
      }
      next = file.version + 1;
      for (Map.Entry<Integer, Long> first : file.first.entrySet()) {
        int node = first.getKey();
        long before = reached.getOrDefault(node, Math.max(0, progress.of(node).number));
        if (unbroken.add(node) && first.getValue() > before + 1) {
          return true;
        }
        reached.put(node, Math.max(before, file.last.get(node)));
        continued.remove(node);
      }
      if (file.anonymous) {
        continued.addAll(unbroken);
      }
    }
    return Stamp.highest(stored, goneNumbers).entrySet().stream()
        .filter(last -> !continued.contains(last.getKey()))
        .anyMatch(
            last ->
                last.getValue()
                    > reached.getOrDefault(last.getKey(), progress.of(last.getKey()).number));
  }

  public synchronized boolean hasNamedBetween(int node, long after, long before) {
    return runsOf(node, files.values())
        .anyMatch(run -> run.first < before && run.last.number > after);
  }

  /** The node's entry before its first missing number that is owed and may yet come, if any may. */
  public synchronized Optional<Position> beforeOpenHole(
      int node, long committed, LongPredicate isFinal) {
    Position reached = null;
    for (WalFile.Run run :
        runsOf(node, unbrokenEnd())
            .sorted(Comparator.comparingLong(one -> one.first))
            .collect(Collectors.toList())) {
      if (reached != null
          && run.first - 1 > Math.max(reached.number, committed)
          && !isFinal.test(run.first - 1)) {
        return Optional.of(reached);
      }
      reached = reached == null || run.last.number > reached.number ? run.last : reached;
    }
    return Optional.empty();
  }

  private static Stream<WalFile.Run> runsOf(int node, Collection<WalFile> some) {
    return some.stream()
        .flatMap(file -> file.runs.getOrDefault(node, Collections.emptyList()).stream());
  }

  /**
   * Completes the target of a seek. A client names only the nodes that it has heard from, and for
   * the others asks for what the WAL still has. It knows nothing of the marks.
   */
  public synchronized Progress completed(Progress target, Progress present) {
    Map<Integer, Position> all = new HashMap<>(target.byWriter());
    present
        .byWriter()
        .forEach(
            (writer, position) -> {
              if (Marks.isMark(writer)) {
                all.merge(writer, position, Position::later);
              } else if (Marks.isNode(writer)) {
                long first = firstNumberOf(writer);
                all.putIfAbsent(
                    writer, first <= position.number ? new Position(1, first - 1) : position);
              }
            });
    return new Progress(all);
  }

  private long firstNumberOf(int node) {
    return unbrokenEnd().stream()
        .mapToLong(file -> file.first.getOrDefault(node, Long.MAX_VALUE))
        .reduce(Long.MAX_VALUE, Math::min);
  }

  /** The files since the last missing one, as what lies before that cannot be read in one go. */
  private Collection<WalFile> unbrokenEnd() {
    long first = files.isEmpty() ? 0 : files.lastKey();
    while (files.containsKey(first - 1)) {
      first--;
    }
    return files.tailMap(first).values();
  }
}
