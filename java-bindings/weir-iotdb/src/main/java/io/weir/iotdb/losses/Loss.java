package io.weir.iotdb.losses;

import io.weir.LossCause;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** All that a group has lost in one Region of a topic. Immutable; stored and shown as JSON. */
public final class Loss {
  public static final Loss NONE = new Loss(null, null, null, null, 0, 0, 0, 0);

  private final String group;
  private final String topic;
  private final String region;
  private final String cause;
  private final long entries;
  private final long times;
  private final long unacknowledged;
  private final long lastAtMs;

  private Loss(
      String group,
      String topic,
      String region,
      String cause,
      long entries,
      long times,
      long unacknowledged,
      long lastAtMs) {
    this.group = group;
    this.topic = topic;
    this.region = region;
    this.cause = cause;
    this.entries = entries;
    this.times = times;
    this.unacknowledged = unacknowledged;
    this.lastAtMs = lastAtMs;
  }

  static Loss one(
      String group, String topic, String region, LossCause cause, OptionalLong entries, long atMs) {
    String word = cause.name().toLowerCase(Locale.ROOT);
    return new Loss(group, topic, region, word, entries.orElse(0), 1, 1, atMs);
  }

  /** The sums of both, with the place, cause and time of the later one. */
  public Loss plus(Loss other) {
    Loss later = other.lastAtMs >= lastAtMs ? other : this;
    return later.withCounts(
        entries + Math.min(other.entries, Long.MAX_VALUE - entries),
        times + other.times,
        unacknowledged + other.unacknowledged);
  }

  Loss acknowledged() {
    return withCounts(entries, times, 0);
  }

  private Loss withCounts(long allEntries, long allTimes, long unseen) {
    return new Loss(group, topic, region, cause, allEntries, allTimes, unseen, lastAtMs);
  }

  List<String> place() {
    return Arrays.asList(group, topic, region);
  }

  public String group() {
    return group;
  }

  public String topic() {
    return topic;
  }

  public String region() {
    return region;
  }

  /** Of the latest loss; null if there was none. */
  public String cause() {
    return cause;
  }

  /** Losses of unknown size add nothing to this. */
  public long entries() {
    return entries;
  }

  public long times() {
    return times;
  }

  /** How many of those times came after the last {@code acknowledge}. */
  public long unacknowledged() {
    return unacknowledged;
  }

  /** In milliseconds since 1970. */
  public long lastAtMs() {
    return lastAtMs;
  }
}
