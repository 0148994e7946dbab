package io.weir.iotdb.ops.report;

import io.weir.Health;
import io.weir.Totals;
import io.weir.Trend;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The totals of a topic's active Regions. A total is null if a part of it is. */
public final class TopicReport {
  private final String group;
  private final String topic;
  private final long regions;
  private final long consumers;
  private final Long lag;
  private final Long bytes;
  private final Long ageMs;
  private final long parked;
  private final String status;
  private final long lost;
  private final String trend;
  private final Long lagPerMinute;
  private final Long catchUpMs;

  /**
   * The core has no total of bytes, nor any of the few Regions that a filter has {@code chosen}.
   */
  TopicReport(List<QueueReport> queues, long consumers, Totals totals, boolean chosen) {
    lost = totals.losses().entries();
    Optional<Trend> change = totals.trend().filter(any -> !chosen);
    trend = QueueReport.directionOf(change);
    lagPerMinute = QueueReport.perMinuteOf(change);
    catchUpMs = QueueReport.catchUpOf(change);
    List<QueueReport> active =
        queues.stream()
            .filter(queue -> queue.health() != Health.INACTIVE)
            .collect(Collectors.toList());
    group = queues.get(0).getGroup();
    topic = queues.get(0).getTopic();
    this.consumers = consumers;
    bytes = active.isEmpty() ? null : sum(active, QueueReport::getBytes);
    ageMs =
        active.stream()
            .map(QueueReport::getAgeMs)
            .filter(Objects::nonNull)
            .max(Long::compare)
            .orElse(null);
    parked = active.stream().mapToLong(QueueReport::getParked).sum();
    if (chosen) {
      regions = active.size();
      lag = sum(active, QueueReport::getLag);
      status = Collections.max(queues, Comparator.comparing(QueueReport::health)).getStatus();
    } else {
      regions = totals.regions();
      lag = QueueReport.orNull(totals.lag());
      status = QueueReport.word(totals.health());
    }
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
}
