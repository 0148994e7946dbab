package io.weir.iotdb.ops.report;

import io.weir.Parked;

/** One parked event. */
public final class ParkedReport {
  private final String group;
  private final String topic;
  private final String region;
  private final long event;
  private final long bytes;
  private final long entries;
  private final long attempts;

  public ParkedReport(QueueReport queue, Parked<?> parked) {
    group = queue.getGroup();
    topic = queue.getTopic();
    region = queue.getRegion();
    event = parked.eventId();
    bytes = parked.sizeBytes();
    entries = parked.entries();
    attempts = parked.attempts();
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

  public long getBytes() {
    return bytes;
  }

  public long getEntries() {
    return entries;
  }

  public long getAttempts() {
    return attempts;
  }
}
