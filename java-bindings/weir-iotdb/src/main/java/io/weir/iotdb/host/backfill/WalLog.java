package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.backfill.WalFile;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Keeps;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/**
 * One Region's WAL as subscriptions see it. Files that are damaged or past the bound are hidden
 * from their readers, which is always safe: backfill delivers what those had.
 */
public final class WalLog {
  /** A file can be unreadable for a moment while it is renamed. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** {@code WALNode}. */
  public interface View {
    @Keeps("weirLog")
    WalLog weirLog();

    @Keeps("weirLog")
    void weirLog(WalLog log);
  }

  /** When this process opened it, its first file then, and the last index before that. */
  final long startMs;

  final long startVersion;
  final long startIndex;
  final WalContents contents = new WalContents();

  private final WALNode wal;
  private final Clock clock;
  private final Set<Long> damaged = ConcurrentHashMap.newKeySet();
  private final Map<Long, Long> troubledNanos = new ConcurrentHashMap<>();
  private final AtomicLong changes = new AtomicLong();
  private volatile long lastDamage;
  private volatile long firstUnread;
  private volatile long floor;
  private long filesSeen = -1;
  private long refreshedNanos;

  WalLog(WALNode wal, Clock clock) {
    this.clock = clock;
    this.startMs = clock.wallMs();
    this.wal = wal;
    this.startVersion = wal.getCurrentWALFileVersion();
    this.startIndex = wal.getCurrentSearchIndex();
  }

  /** Rises whenever a file goes, and before a reader can miss it. */
  long changes() {
    return changes.get();
  }

  boolean isDamagedSince(long seenChanges) {
    return lastDamage > seenChanges;
  }

  /** The first version that {@link #contents} does not know yet. */
  long firstUnread() {
    return firstUnread;
  }

  /** The first version that the bound lets subscriptions keep. */
  long floor() {
    return floor;
  }

  boolean hides(long version) {
    return version < floor || damaged.contains(version);
  }

  synchronized void cutBefore(long version) {
    contents.files().stream().filter(file -> file.version < version).forEach(this::drop);
    floor = version;
  }

  private void drop(WalFile file) {
    contents.remove(file.version);
    changes.incrementAndGet();
  }

  /** A reader cannot get past that file. */
  void troubled(long version, Throwable cause) {
    long now = clock.nanos();
    if (version >= 0
        && version < wal.getCurrentWALFileVersion()
        && now - troubledNanos.computeIfAbsent(version, key -> now) >= PATIENCE_NANOS) {
      damaged(version, cause);
    }
  }

  synchronized void damaged(long version, Throwable cause) {
    if (!hides(version)) {
      contents.remove(version);
      lastDamage = changes.get() + 1;
      changes.incrementAndGet();
      damaged.add(version);
      Log.warn(
          "file "
              + version
              + " of the WAL "
              + Log.quote(wal.getIdentifier())
              + " cannot be read, so what it owes comes from the Region's TsFiles: "
              + cause);
    }
  }

  /** Runs each second. A WAL may have a thousand files, which mostly stay as they are. */
  synchronized void tend() {
    if (firstUnread != wal.getCurrentWALFileVersion()
        || filesSeen != wal.getFileNum()
        || clock.nanosSince(refreshedNanos) >= REFRESH_NANOS) {
      refresh();
    }
  }

  /** Brings {@link #contents} up to date with the folder, as far as its files can be read. */
  synchronized void refresh() {
    refreshedNanos = clock.nanos();
    filesSeen = wal.getFileNum();
    long open = wal.getCurrentWALFileVersion();
    TreeMap<Long, File> onDisk = new TreeMap<>();
    for (File file : Wal.files(wal)) {
      onDisk.put(WALFileUtils.parseVersionId(file.getName()), file);
    }
    for (WalFile known : contents.files()) {
      File file = onDisk.get(known.version);
      long bytes = file == null ? 0 : file.length();
      if (file == null || (bytes == 0 && !file.exists())) {
        drop(known);
      } else if (bytes != known.bytes) {
        damaged(known.version, new IOException("its length has changed"));
      }
    }
    for (Map.Entry<Long, File> file : onDisk.subMap(firstUnread, open).entrySet()) {
      noteMissingBefore(file.getKey());
      if (!hides(firstUnread) && !read(firstUnread, file.getValue())) {
        return;
      }
      firstUnread = file.getKey() + 1;
    }
    noteMissingBefore(open);
  }

  /** Those that went before the first look were freed in the usual way. */
  private void noteMissingBefore(long version) {
    if (firstUnread > 0 && firstUnread < version) {
      damaged(version - 1, new IOException("it is missing"));
    }
    firstUnread = version;
  }

  private boolean read(long version, File file) {
    try {
      WalFile found = WalFiles.finished(wal, version, file);
      // A file that has just gone has no length, and is not an empty one.
      if (file.exists()) {
        contents.add(found);
        return true;
      }
    } catch (IOException | RuntimeException e) {
      troubled(version, e);
    }
    return hides(version);
  }

  /** All that the WAL has by now, its open file included; empty if it cannot be read just now. */
  Optional<WalContents> whole() {
    WalSync.await(wal);
    synchronized (this) {
      refresh();
      WalFile open = WalFiles.open(wal, firstUnread);
      if (open == null) {
        return Optional.empty();
      }
      WalContents all = contents.copy();
      all.add(open);
      return Optional.of(all);
    }
  }

  /** The last index before the {@linkplain #floor floor}. */
  long indexBeforeFloor() {
    for (File file : wal.getSortedWalFilesSnapshot()) {
      if (WALFileUtils.parseVersionId(file.getName()) >= floor) {
        return WALFileUtils.parseStartSearchIndex(file.getName());
      }
    }
    return 0;
  }

  long freeDiskBytes() {
    return wal.getLogDirectory().getUsableSpace();
  }
}
