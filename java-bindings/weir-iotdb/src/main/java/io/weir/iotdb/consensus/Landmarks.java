package io.weir.iotdb.consensus;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The positions and watermarks that consumers may be told. Either says that nothing before it is
 * still to come, so each waits until all earlier rows have gone out. Not thread-safe.
 */
final class Landmarks {
  private final Set<Batch> unsent = new LinkedHashSet<>();
  private final Map<Integer, Object> lastSentByWriter = new HashMap<>();
  private final Set<String> told = new HashSet<>();
  private long taken;
  private Object nextWatermark;
  private long eventsBeforeNext;
  private Object watermark;

  /** The number for the next batch's first event. */
  long taken() {
    return taken;
  }

  void add(Batch batch) {
    unsent.add(batch);
    taken += batch.events.size();
  }

  /**
   * One that waits is replaced only by one that is due no later, or under a backlog none would ever
   * be. It may wait for too many: what was ahead of it may have been watermarks, or given no event.
   */
  void addWatermark(Object event, long eventsAhead) {
    if (nextWatermark == null || taken + eventsAhead <= eventsBeforeNext) {
      nextWatermark = event;
      eventsBeforeNext = taken + eventsAhead;
      advance();
    }
  }

  /** Call it when rows have gone out. */
  void advance() {
    long sentEvents = taken;
    for (Iterator<Batch> batches = unsent.iterator(); batches.hasNext(); batches.remove()) {
      Batch batch = batches.next();
      int sent = batch.sentEvents();
      if (sent > 0) {
        lastSentByWriter.put(batch.writer, batch.events.get(sent - 1));
      }
      if (sent < batch.events.size()) {
        sentEvents = batch.firstNumber + sent;
        break;
      }
    }
    if (nextWatermark != null && sentEvents >= eventsBeforeNext) {
      watermark = nextWatermark;
      nextWatermark = null;
      told.clear();
    }
  }

  /** Behind a device that is stuck, settled batches would pile up. */
  void settled(Batch batch) {
    advance();
    unsent.remove(batch);
  }

  /** Null if there is none. */
  Object lastSent(int writer) {
    return lastSentByWriter.get(writer);
  }

  /** Null unless there is one that this consumer has not been told. */
  Object watermarkFor(String consumer) {
    return told.contains(consumer) ? null : watermark;
  }

  void toldWatermark(String consumer) {
    told.add(consumer);
  }
}
