package io.weir.iotdb.ops.report;

import io.weir.Parked;
import java.util.Objects;
import java.util.OptionalLong;

/** One event that is parked, or that holds up a consensus Region. */
public final class ParkedReport {
  private final String group;
  private final String topic;
  private final String region;
  private final long event;
  private final Long bytes;
  private final long entries;
  private final Long rows;
  private final long attempts;

  public ParkedReport(QueueReport queue, Parked<?> parked) {
    group = queue.getGroup();
    topic = queue.getTopic();
    region = queue.getRegion();
    event = parked.eventId();
    bytes = parked.sizeBytes();
    entries = parked.entries();
    rows = null;
    attempts = parked.attempts();
  }

  /** The queue's blocked or failing event. */
  public ParkedReport(QueueReport queue, long event, long entries, OptionalLong rows) {
    group = queue.getGroup();
    topic = queue.getTopic();
    region = queue.getRegion();
    this.event = event;
    this.entries = entries;
    this.rows = QueueReport.orNull(rows);
    bytes = Objects.equals(queue.getBlockedEvent(), event) ? queue.getNeededFrameBytes() : null;
    attempts = Objects.equals(queue.getFailingEvent(), event) ? queue.getFailingAttempts() : 0;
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

  public long getEvent() {
    return event;
  }

  /** Null for a consensus event that is not blocked. */
  public Long getBytes() {
    return bytes;
  }

  public long getEntries() {
    return entries;
  }

  /** Null for a pipe event, whose files and tablets are parsed only as they are read. */
  public Long getRows() {
    return rows;
  }

  public long getAttempts() {
    return attempts;
  }
}
