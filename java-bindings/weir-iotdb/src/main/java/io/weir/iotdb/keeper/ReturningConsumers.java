package io.weir.iotdb.keeper;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gives a consumer that was timed out its subscriptions back when it is heard again. Its client is
 * never told of a timeout, and would poll emptily for good.
 */
public final class ReturningConsumers {
  private final Registry registry;
  private final KnownGroups known;
  private final Keeper keeper;

  /** Does in the consumer's name, and with its rights, what its client once did. */
  public interface Proxy {
    void join() throws IOException;

    void subscribe(Set<String> topics) throws IOException;
  }

  public ReturningConsumers(Registry registry, KnownGroups known, Keeper keeper) {
    this.registry = registry;
    this.known = known;
    this.keeper = keeper;
  }

  /**
   * It makes no remote call. A node with the agent leaves a note of a timeout; of another node's,
   * this one knows only from what it has seen.
   */
  public boolean isAwaited(Caller caller) {
    return !known.presence.takenFrom(caller).isEmpty()
        || !notesFor(caller, known.record(caller.group)).isEmpty();
  }

  /** A note is written before its consumer is removed, and must outlast that. */
  private static List<Note> notesFor(Caller caller, GroupRecord record) {
    return record.notes(note -> note.awaits(caller) && record.hasTaken(note));
  }

  public void restore(Caller caller, boolean tableModel, Proxy proxy) throws IOException {
    registry.askPeers();
    // Before the record, which may not show a later removal.
    Map<String, Long> seen = known.presence.takenFrom(caller);
    keeper.change(
        caller.group,
        record -> {
          List<Note> notes = notesFor(caller, record);
          Map<String, Long> taken = new HashMap<>(seen);
          notes.forEach(note -> taken.putAll(note.subscriptions));
          Set<String> topics = owed(record, tableModel, taken);
          topics.removeAll(Keeper.topics(record.subscriptionsOf(caller.id)));

          if (!record.members.containsKey(caller.id)) {
            proxy.join();
          }
          if (!topics.isEmpty()) {
            proxy.subscribe(topics);
            Log.info(
                Sweep.name(record, caller.id)
                    + " is back after a timeout, and is subscribed again to "
                    + topics.stream().map(Log::quote).collect(Collectors.joining(", ")));
          }
          known.presence.restored(caller, seen.keySet());
          for (Note note : notes) {
            registry.remove(record, note.id);
          }
        });
  }

  /** The topics of those subscriptions, but for the ones that a user has ended since. */
  Set<String> owed(GroupRecord record, boolean tableModel, Map<String, Long> subscriptions) {
    Set<String> topics = new HashSet<>();
    subscriptions.forEach(
        (topic, madeMs) -> {
          boolean stands =
              record
                  .subscription(topic)
                  .filter(subscription -> subscription.madeMs == madeMs)
                  .isPresent();
          boolean expired = record.newest(Note.Kind.EXPIRED, topic, madeMs).isPresent();
          if ((stands || expired || madeMs == SubscriptionRecord.UNKEPT)
              && registry.kindOf(topic, tableModel).isPresent()) {
            topics.add(topic);
          }
        });
    return topics;
  }
}
