package io.weir.iotdb.broker;

import io.weir.Reason;
import io.weir.Response;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Holds the request of an empty poll back, on its connection's own thread, until Weir says that its
 * consumer would get something. The host then handles the request again, so none of its locks is
 * held meanwhile and each of its checks is made anew.
 */
public final class Parking {
  /** The client's commits and heartbeats share the connection, and wait as long. */
  private static final long IDLE_MS = 1000;

  private static final long HOLDING_EVENTS_MS = 500;

  /** Of the client's timeout, this is left for it to read what is found at the last moment. */
  private static final long RESERVE_MS = 400;

  /** A pipe's batch is sealed only when somebody looks. */
  private static final long LOOK_SOON_MS = 10;

  /** Nor does the host tell of each event of a pipe, or of each commit that ends a handover. */
  private static final long LOOK_AGAIN_MS = 100;

  private static final ThreadLocal<Parking> OF_THREAD = ThreadLocal.withInitial(Parking::new);

  private long startNanos = System.nanoTime();
  private BooleanSupplier wait;

  private Parking() {}

  public static Parking ofThread() {
    return OF_THREAD.get();
  }

  /** A request has come in. */
  public void begin() {
    startNanos = System.nanoTime();
    cancel();
  }

  /** The request has an answer after all. */
  public void cancel() {
    wait = null;
  }

  public long elapsedMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  /** Waits as was planned, and returns whether to handle the request again. */
  public boolean await() {
    BooleanSupplier planned = wait;
    cancel();
    return planned != null && planned.getAsBoolean();
  }

  /**
   * @param holdsUpNothing whether the client has no other node or topic to poll meanwhile
   * @param isTold whether Weir is told of each event of the polled topics
   */
  void plan(
      Group group, Poll poll, Response<Object> empty, boolean holdsUpNothing, boolean isTold) {
    long elapsedMs = elapsedMs();
    long soonMs = Math.min(empty.waitMillis(), (elapsedMs + poll.remainingMs()) / 2) - elapsedMs;
    long longestMs = holdsUpNothing ? longestMs(empty.reason()) : 0;
    long leftMs =
        Math.max(soonMs, Math.min(longestMs - elapsedMs, poll.remainingMs() - RESERVE_MS));
    if (leftMs > 0) {
      boolean mustLook = !isTold || empty.reason() == Reason.HANDOVER;
      long stepMs = !mustLook ? leftMs : soonMs > 0 ? LOOK_SOON_MS : LOOK_AGAIN_MS;
      wait = () -> group.consumers().await(poll.consumer(), Math.min(stepMs, leftMs));
    }
  }

  private static long longestMs(Reason reason) {
    // Only the consumer's own commit ends that, and it could not get through.
    if (reason == Reason.IN_FLIGHT_LIMIT) {
      return 0;
    }
    return reason == Reason.CAUGHT_UP || reason == Reason.OWNS_NOTHING
        ? IDLE_MS
        : HOLDING_EVENTS_MS;
  }
}
