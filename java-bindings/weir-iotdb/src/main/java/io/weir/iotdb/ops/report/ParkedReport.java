package io.weir.iotdb.ops.report;

import io.weir.Parked;
import io.weir.QueueStatus;
import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** One event that is stuck: parked, failing, or too large for its consumer. */
public final class ParkedReport {
  /** Fewer failures in a row may pass by themselves. */
  public static final long LASTING_ATTEMPTS = 3;

  /** Why an event is stuck. */
  public enum State {
    FAILING,
    BLOCKED,
    PARKED
  }

  private final String group;
  private final String topic;
  private final String region;
  private final long event;
  private final String device;
  private final Long rows;
  private String state;
  private Long bytes;
  private Long entries;
  private long attempts;

  private ParkedReport(String group, QueueStatus queue, long event, Optional<EventRows> content) {
    this.group = group;
    this.event = event;
    topic = queue.topic();
    region = queue.region();
    state = QueueReport.word(State.FAILING);
    device = content.flatMap(EventRows::device).orElse(null);
    rows = content.map(known -> QueueReport.orNull(known.rows())).orElse(null);
    entries = content.map(EventRows::entries).orElse(null);
    attempts = content.map(EventRows::failures).orElse(0L);
  }

  /** All of the queue's, by their ids. */
  public static List<ParkedReport> of(Group group, QueueStatus queue) {
    Map<Long, ParkedReport> events = new TreeMap<>();
    Topic adapter = group.topic(queue.topic()).orElse(GroupReader.GONE);
    LongFunction<ParkedReport> report =
        event ->
            events.computeIfAbsent(
                event,
                id ->
                    new ParkedReport(group.name(), queue, id, adapter.rowsOf(queue.region(), id)));
    for (long id : adapter.failingEvents(queue.region())) {
      // The topic hears late of an event that has gone.
      if (report.apply(id).entries == null) {
        events.remove(id);
      }
    }
    queue.failingEventId().ifPresent(id -> report.apply(id).failed(queue.failingAttempts()));
    queue.blockedEventId().ifPresent(id -> report.apply(id).block(queue));
    if (queue.parked() > 0) {
      group
          .broker()
          .parked(queue.topic(), queue.region())
          .forEach(parked -> report.apply(parked.eventId()).park(parked));
    }
    return new ArrayList<>(events.values());
  }

  /** Weir counts anew for rows that are offered anew, and the topic does not see a lease end. */
  private void failed(long times) {
    attempts = Math.max(attempts, times);
  }

  private void block(QueueStatus queue) {
    state = QueueReport.word(State.BLOCKED);
    bytes = QueueReport.orNull(queue.blockedSizeBytes());
  }

  private void park(Parked<?> parked) {
    state = QueueReport.word(State.PARKED);
    bytes = parked.sizeBytes();
    entries = parked.entries();
    failed(parked.attempts());
  }

  public boolean is(State wanted) {
    return state.equals(QueueReport.word(wanted));
  }

  /** Whether it is unlikely to go through without an operator. */
  public boolean lasts() {
    return !is(State.FAILING) || attempts >= LASTING_ATTEMPTS;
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

  /** {@code failing}, {@code blocked} or {@code parked}. */
  public String getState() {
    return state;
  }

  /** Null unless its topic is split by device. */
  public String getDevice() {
    return device;
  }

  /** Null for a failing event. */
  public Long getBytes() {
    return bytes;
  }

  /** Null if the event has just gone. */
  public Long getEntries() {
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
