package io.weir;

import java.util.Collections;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One queue in a broker's {@link Directory}: the host's, or a built-in one with its payloads. */
final class QueueEntry<E> {
  enum Returned {
    PUT_BACK,
    SENT,
    NACKED
  }

  final long id;
  final String topic;
  final String region;

  /** Null for a built-in queue. */
  final HostQueue<E> host;

  /** Null for a built-in queue that counts its own lag. */
  final BacklogSource source;

  final Payloads<E> payloads;

  /** What each task threw when it was last tried. {@link Faults} replaces it, never changes it. */
  volatile Map<Faults.Task, Throwable> faults = Collections.emptyMap();

  QueueEntry(long id, String topic, String region, HostQueue<E> host, BacklogSource source) {
    this.id = id;
    this.topic = topic;
    this.region = region;
    this.host = host;
    this.source = source;
    this.payloads = new Payloads<>(id);
  }

  /**
   * Gives a taken event back to the host's queue, or else nacks it unless it is to be sent.
   *
   * @param sendInstead asked if the queue cannot take the event back
   */
  Returned giveBack(String consumer, E event, BooleanSupplier sendInstead) {
    if (host.putBack(consumer, event)) {
      return Returned.PUT_BACK;
    }
    if (sendInstead.getAsBoolean()) {
      return Returned.SENT;
    }
    host.nack(consumer, event);
    return Returned.NACKED;
  }
}
