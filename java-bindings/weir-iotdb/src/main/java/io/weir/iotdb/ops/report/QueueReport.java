package io.weir.iotdb.ops.report;

import io.weir.Health;
import io.weir.QueueStatus;
import java.util.Locale;
import java.util.OptionalLong;

/** One Region of one topic of one group. What is unknown or does not apply is null. */
public final class QueueReport {
  private final String group;
  private final String topic;
  private final String region;
  private final String owner;
  private final Long lag;
  private final String status;
  private final Long bytes;
  private final Long ageMs;
  private final long inFlight;
  private final long parked;
  private final Long blockedEvent;
  private final Long neededFrameBytes;
  private final Long failingEvent;
  private final long failingAttempts;

  QueueReport(String group, QueueStatus queue) {
    this.group = group;
    topic = queue.topic();
    region = queue.region();
    owner = queue.owner().orElse(null);
    lag = orNull(queue.lag());
    status = word(queue.health());
    bytes = orNull(queue.bytes());
    ageMs = orNull(queue.ageMillis());
    inFlight = queue.inFlight();
    parked = queue.parked();
    blockedEvent = orNull(queue.blockedEventId());
    neededFrameBytes = orNull(queue.blockedSizeBytes());
    failingEvent = orNull(queue.failingEventId());
    failingAttempts = queue.failingAttempts();
  }

  static Long orNull(OptionalLong value) {
    return value.isPresent() ? value.getAsLong() : null;
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public Health health() {
    return Health.valueOf(status.toUpperCase(Locale.ROOT));
  }

  public String getGroup() {
    return group;
  }

  public String getTopic() {
    return topic;
  }

  public String getRegion() {
    return region;
  }

  public String getOwner() {
    return owner;
  }

  public Long getLag() {
    return lag;
  }

  public String getStatus() {
    return status;
  }

  public Long getBytes() {
    return bytes;
  }

  public Long getAgeMs() {
    return ageMs;
  }

  public long getInFlight() {
    return inFlight;
  }

  public long getParked() {
    return parked;
  }

  public Long getBlockedEvent() {
    return blockedEvent;
  }

  public Long getNeededFrameBytes() {
    return neededFrameBytes;
  }

  public Long getFailingEvent() {
    return failingEvent;
  }

  public long getFailingAttempts() {
    return failingAttempts;
  }
}
