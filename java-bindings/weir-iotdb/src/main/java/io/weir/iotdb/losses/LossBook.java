package io.weir.iotdb.losses;

import io.weir.LossCause;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What this DataNode could not deliver. It outlives the groups and, once it has a file, the
 * process. No failure of the disk reaches a caller: {@link #faults} has it.
 */
public final class LossBook {
  /** Beyond so many Regions, the oldest losses that are acknowledged are forgotten. */
  static final int MOST_PLACES = 1000;

  private final Clock clock;
  private final Map<List<String>, Loss> byPlace = new LinkedHashMap<>();
  private Supplier<Optional<Path>> path = Optional::empty;
  private LossFile file;
  private boolean incomplete;

  /** Why the last write failed, or null. */
  private String unstored;

  public LossBook(Clock clock) {
    this.clock = clock;
  }

  /** Logs a loss, and stores it before it returns. The entries are empty if they are not known. */
  public synchronized void add(
      String group, String topic, String region, LossCause cause, OptionalLong entries) {
    Loss loss = Loss.one(group, topic, region, cause, entries, clock.wallMs());
    Log.error(
        String.format(
            "group %s: Region %s of topic %s lost %s (cause: %s)",
            Log.quote(group), Log.quote(region), Log.quote(topic), count(entries), loss.cause()));
    catchUp();
    enter(loss);
    byPlace.values().stream()
        .filter(old -> old.unacknowledged() == 0)
        .sorted(Comparator.comparingLong(Loss::lastAtMs))
        .limit(Math.max(0, byPlace.size() - MOST_PLACES))
        .forEachOrdered(old -> byPlace.remove(old.place()));
    store();
  }

  private static String count(OptionalLong entries) {
    if (!entries.isPresent()) {
      return "an unknown number of entries";
    }
    return entries.getAsLong() == 1 ? "1 entry" : entries.getAsLong() + " entries";
  }

  private void enter(Loss loss) {
    byPlace.merge(loss.place(), loss, Loss::plus);
  }

  public synchronized List<Loss> all() {
    catchUp();
    return new ArrayList<>(byPlace.values());
  }

  /** Returns how many losses were new, for each of the chosen groups that had any. */
  public synchronized Map<String, Long> acknowledge(Predicate<String> groups) {
    Map<String, Long> cleared = new TreeMap<>();
    for (Loss loss : all()) {
      if (loss.unacknowledged() > 0 && groups.test(loss.group())) {
        cleared.merge(loss.group(), loss.unacknowledged(), Long::sum);
        byPlace.put(loss.place(), loss.acknowledged());
      }
    }
    if (!cleared.isEmpty()) {
      store();
    }
    return cleared;
  }

  /** Ends the alarm of a damaged file, and returns whether there was one. */
  public synchronized boolean acknowledgeDamage() {
    catchUp();
    if (!incomplete) {
      return false;
    }
    incomplete = false;
    store();
    return true;
  }

  /** Why the counts cannot be relied on, in words. */
  public synchronized List<String> faults() {
    catchUp();
    List<String> faults = new ArrayList<>();
    if (incomplete) {
      faults.add(named() + " was damaged, so it is not known what was lost before");
    }
    if (unstored != null) {
      faults.add(unstored);
    }
    return faults;
  }

  /** The file's place is empty while the host is starting. */
  public synchronized void keepIn(Supplier<Optional<Path>> whereKnown) {
    path = whereKnown;
  }

  /** Adds what the file has as soon as its place is known, and repeats a write that has failed. */
  public synchronized void catchUp() {
    if (file == null) {
      file = path.get().map(LossFile::new).orElse(null);
      boolean hasNews = !byPlace.isEmpty();
      if (file != null && (!load() || hasNews)) {
        store();
      }
    } else if (unstored != null) {
      store();
    }
  }

  private boolean load() {
    try {
      LossFile.Content stored = file.read();
      stored.losses.forEach(this::enter);
      incomplete = stored.incomplete;
      return true;
    } catch (IOException damage) {
      incomplete = true;
      try {
        file.keepDamaged();
      } catch (IOException noCopy) {
        damage.addSuppressed(noCopy);
      }
      Log.error(named() + " cannot be read, so it is not known what was lost before", damage);
      return false;
    }
  }

  private void store() {
    if (file == null) {
      return;
    }
    try {
      file.write(new LossFile.Content(byPlace.values(), incomplete));
      unstored = null;
    } catch (IOException e) {
      boolean isFirst = unstored == null;
      unstored =
          named() + " cannot be written, so a restart would forget: " + Log.quote(e.toString());
      if (isFirst) {
        Log.error(unstored);
      }
    }
  }

  private String named() {
    return "the record of losses " + Log.quote(file.toString());
  }
}
