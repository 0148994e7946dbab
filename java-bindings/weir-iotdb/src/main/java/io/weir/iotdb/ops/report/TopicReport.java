package io.weir.iotdb.ops.report;

import io.weir.Trend;
import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.losses.Loss;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The totals of a topic's active Regions. A total is null if a part of it is. */
public final class TopicReport {
  private final String group;
  private final String topic;
  private long regions;
  private long consumers;
  private Long lag;
  private Long bytes;
  private Long ageMs;
  private long parked;
  private String status;
  private final long lost;
  private String trend;
  private Long lagPerMinute;
  private Long catchUpMs;
  private final Long unattendedMs;
  private final Long expiresInMs;

  /**
   * @param unattended its subscription, if that has no consumer
   */
  TopicReport(
      String group,
      String topic,
      Optional<Trend> change,
      Loss loss,
      Optional<Subscription> unattended) {
    this.group = group;
    this.topic = topic;
    lost = loss.entries();
    trend = QueueReport.directionOf(change);
    lagPerMinute = QueueReport.perMinuteOf(change);
    catchUpMs = QueueReport.catchUpOf(change);
    unattendedMs = unattended.map(one -> QueueReport.orNull(one.unattendedMs())).orElse(null);
    expiresInMs = unattended.map(one -> QueueReport.orNull(one.expiresInMs())).orElse(null);
  }

  /** Unless the Regions are {@code complete}, their lag, size and age are unknown. */
  void addUp(List<QueueReport> queues, long polling, boolean complete) {
    consumers = polling;
    regions = queues.stream().map(QueueReport::getRegion).distinct().count();
    parked = queues.stream().mapToLong(QueueReport::getParked).sum();
    status = RegionStatus.worst(queues.stream().map(QueueReport::getStatus));
    if (complete) {
      lag = sum(queues, QueueReport::getLag);
      bytes = queues.isEmpty() ? null : sum(queues, QueueReport::getBytes);
      ageMs =
          queues.stream()
              .map(QueueReport::getAgeMs)
              .filter(Objects::nonNull)
              .max(Long::compare)
              .orElse(null);
    }
  }

  /** It is that of the whole topic, and would not fit the lag that is shown. */
  void forgetTrend() {
    trend = null;
    lagPerMinute = null;
    catchUpMs = null;
  }

  static Long sum(List<QueueReport> queues, Function<QueueReport, Long> figure) {
    long sum = 0;
    for (QueueReport queue : queues) {
      Long part = figure.apply(queue);
      if (part == null) {
        return null;
      }
      sum += Math.min(part, Long.MAX_VALUE - sum);
    }
    return sum;
  }

  public String getGroup() {
    return group;
  }

  public String getTopic() {
    return topic;
  }

  public long getRegions() {
    return regions;
  }

  /** How many are live for the topic. */
  public long getConsumers() {
    return consumers;
  }

  public Long getLag() {
    return lag;
  }

  public Long getBytes() {
    return bytes;
  }

  /** The age of the oldest unsettled event that is known. */
  public Long getAgeMs() {
    return ageMs;
  }

  public long getParked() {
    return parked;
  }

  /** The worst of its Regions. */
  public String getStatus() {
    return status;
  }

  /** The entries that are known never to come, also of Regions that have gone. */
  public long getLost() {
    return lost;
  }

  /** Which way the lag has gone: {@code steady}, {@code catching_up} or {@code falling_behind}. */
  public String getTrend() {
    return trend;
  }

  /** By how many entries the lag has grown, or shrunk, in a minute. */
  public Long getLagPerMinute() {
    return lagPerMinute;
  }

  /** When the lag will be 0 at that rate. */
  public Long getCatchUpMs() {
    return catchUpMs;
  }

  /** For how long its subscription has had no consumer; null while it has one. */
  public Long getUnattendedMs() {
    return unattendedMs;
  }

  /** When that subscription ends with its backlog, unless a consumer comes; null for never. */
  public Long getExpiresInMs() {
    return expiresInMs;
  }
}
