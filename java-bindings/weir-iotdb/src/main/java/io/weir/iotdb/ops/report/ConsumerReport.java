package io.weir.iotdb.ops.report;

import io.weir.ConsumerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** One consumer that is live or still holds events. */
public final class ConsumerReport {
  private final String group;
  private final String consumer;
  private final boolean live;
  private final List<String> topics;
  private Map<String, List<String>> regions;
  private long devices;
  private final long leased;
  private final Long lastPollAgoMs;
  private final String lastPollReason;
  private final Long suspendedMs;
  private final String idle;
  private Long lag;

  ConsumerReport(String group, ConsumerStatus status, Optional<Idleness> idleness) {
    this.group = group;
    consumer = status.name();
    live = status.live();
    topics = new ArrayList<>(new TreeSet<>(status.topics()));
    leased = status.leased();
    idle = idleness.map(QueueReport::word).orElse(null);
    suspendedMs = QueueReport.orNull(status.suspendedMillis());
    lastPollAgoMs = QueueReport.orNull(status.sinceLastPollMillis());
    lastPollReason = status.lastReason().map(QueueReport::word).orElse(null);
  }

  /** Unless its Regions are {@code complete}, its lag is unknown. */
  void addUp(List<QueueReport> owned, long heldDevices, boolean complete) {
    regions = new TreeMap<>();
    for (QueueReport queue : owned) {
      regions.computeIfAbsent(queue.getTopic(), topic -> new ArrayList<>()).add(queue.getRegion());
    }
    devices = heldDevices;
    lag = complete ? TopicReport.sum(owned, QueueReport::getLag) : null;
  }

  public String getGroup() {
    return group;
  }

  public String getConsumer() {
    return consumer;
  }

  public boolean isLive() {
    return live;
  }

  public List<String> getTopics() {
    return topics;
  }

  /** The Regions that it owns, by topic. */
  public Map<String, List<String>> getRegions() {
    return regions;
  }

  /** How many devices it holds, in its own Regions and in others. */
  public long getDevices() {
    return devices;
  }

  /**
   * Why it has nothing to do, if its topics are split by device: {@code keeping_up}, {@code
   * devices_held} or {@code few_devices}.
   */
  public String getIdle() {
    return idle;
  }

  /** The events that it holds. */
  public long getLeased() {
    return leased;
  }

  public Long getLastPollAgoMs() {
    return lastPollAgoMs;
  }

  /** Why its last poll held no more. */
  public String getLastPollReason() {
    return lastPollReason;
  }

  /** How long until it is tried again, if its peers have its Regions because it commits nothing. */
  public Long getSuspendedMs() {
    return suspendedMs;
  }

  /** The lag of the Regions that it owns. */
  public Long getLag() {
    return lag;
  }

  public long regionCount() {
    return regions.values().stream().mapToLong(List::size).sum();
  }
}
