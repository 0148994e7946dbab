package io.weir.iotdb.broker;

import io.weir.Notice;
import io.weir.Response;
import java.util.Optional;
import java.util.OptionalLong;

/** The adapter behind one topic of a group. No method is called under a lock of Weir's. */
public interface Topic {
  /**
   * How near the WAL that subscriptions hold on this node is to its bound; empty if the Region
   * holds none for this topic.
   */
  default OptionalLong walUsedPercent(String region) {
    return OptionalLong.empty();
  }

  /** Empty unless the Region now sends rows from the database's files. */
  default Optional<BackfillProgress> backfill(String region) {
    return Optional.empty();
  }

  /** The topic's lease, if the host keeps one for it. At 0 or less it never ends. */
  default OptionalLong leaseMs() {
    return OptionalLong.empty();
  }

  /** Whether only the node that leads a Region has an active queue of it. */
  default boolean followsLeaders() {
    return false;
  }

  /** Called once for each poll that names the topic. */
  default void beforePoll(Poll poll) {}

  /**
   * The age of the Region's oldest uncommitted entry, if the host keeps the queue and it has one.
   */
  default OptionalLong ageMs(String region) {
    return OptionalLong.empty();
  }

  /** The events of the host's own queues that the consumer holds. */
  default long heldInHost(String consumer) {
    return 0;
  }

  /**
   * The entries in an uncommitted event of the host's own queue; empty if there is no such event.
   */
  default OptionalLong entriesInHost(String region, long eventId) {
    return OptionalLong.empty();
  }

  /** The rows in a blocked or failing event of the host's own queue, if they are counted. */
  default OptionalLong rowsInHost(String region, long eventId) {
    return OptionalLong.empty();
  }

  /** Commits that event unread, and counts it as lost. Returns whether it did. */
  default boolean discardInHost(String region, long eventId) {
    return false;
  }

  /**
   * An error that the host has for this consumer. It goes in a response of its own, since the
   * client nacks whatever comes with one.
   */
  default Optional<Object> takeError(Poll poll) {
    return Optional.empty();
  }

  /** Called after Weir found nothing for a poll. Returns whether another look may find more. */
  default boolean replenish(Poll poll) {
    return false;
  }

  /** The host's event for an entry of the response, or null if that was handed back after all. */
  default Object deliver(Poll poll, Response<Object> response, int index) {
    return response.event(index);
  }

  /**
   * Brings Weir up to date with the host, also in what Weir refused. Called each second, and before
   * status is read.
   */
  default void refresh() {}

  /** Tells of something that happened to the topic; it is logged already. */
  default void notice(Notice<Object> notice) {}
}
