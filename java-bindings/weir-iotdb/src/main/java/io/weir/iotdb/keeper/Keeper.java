package io.weir.iotdb.keeper;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives subscriptions their keeper, and takes it away when a user asks for their end.
 *
 * <p>The keeper follows the first consumer, since a pipe reads with the rights of whoever made it.
 * Until then that consumer holds the subscription, also through a crash, and it cannot leave before
 * {@link #keep} has succeeded.
 */
public final class Keeper {
  private static final int LOCKS = 64;

  private final Registry registry;
  private final Watch watch;
  private final Object[] locks = Stream.generate(Object::new).limit(LOCKS).toArray();

  /** Changes to one group. */
  interface Change {
    void make(Roll roll) throws IOException;
  }

  public Keeper(Registry registry, Watch watch) {
    this.registry = registry;
    this.watch = watch;
  }

  /** Makes the changes on what the ConfigNode has now, and beside no others from this node. */
  void change(String group, Change change) throws IOException {
    synchronized (locks[Math.floorMod(group.hashCode(), LOCKS)]) {
      change.make(registry.roll(group));
    }
  }

  /** Those of the topics to which the group has no subscription yet. */
  public Set<String> newAmong(String group, Set<String> topics) {
    Roll roll = watch.roll(group);
    return topics.stream()
        .filter(topic -> !roll.line(topic).isPresent())
        .collect(Collectors.toSet());
  }

  public Set<String> topicsOf(String group, String consumer) {
    return topics(watch.roll(group).linesOf(consumer));
  }

  /** Makes all of the group's subscriptions durable. Those to {@code newTopics} were just made. */
  public void keep(String group, Set<String> newTopics) throws IOException {
    change(
        group,
        roll -> {
          adopt(roll, newTopics);
          for (Note note : roll.notes(note -> isOutdated(note, roll))) {
            registry.remove(roll, note.id);
          }
        });
  }

  /** Whether a note says that nobody attends a subscription, and somebody has since. */
  boolean isOutdated(Note note, Roll roll) {
    return (note.kind == Note.Kind.UNATTENDED || note.kind == Note.Kind.EXPIRED)
        && roll.linesOf(note).stream().anyMatch(line -> watch.isOutdated(note, roll, line));
  }

  void adopt(Roll roll, Set<String> newTopics) throws IOException {
    List<Line> fromBeginning =
        roll.lines(
            line ->
                line.kind == TopicKind.INCREMENTAL
                    && (newTopics.contains(line.topic) || wasInterrupted(roll, line))
                    && watch.terms.startsFromBeginning(roll.group, line.topic)
                    && !roll.historyAsked(line.topic).isPresent());
    if (!fromBeginning.isEmpty()) {
      // Two nodes that do this at once make the same request.
      long id = fromBeginning.stream().mapToLong(line -> line.madeMs).max().getAsLong();
      write(roll, Note.history(id, Line.byTopic(fromBeginning), Long.MIN_VALUE));
    }

    List<Line> unkept = roll.lines(Line::lacksKeeper);
    if (unkept.isEmpty()) {
      return;
    }
    if (!roll.hasKeeper) {
      Map<String, String> attributes = new HashMap<>();
      Member.mark(attributes, roll.isGenerated);
      registry.add(roll, Roll.KEEPER, attributes);
    }
    registry.subscribe(roll, Roll.KEEPER, topics(unkept));

    // If one was dropped just before, the keeper has made it anew.
    Map<String, Long> made = Line.byTopic(unkept);
    Roll after = registry.roll(roll.group);
    release(after, after.lines(line -> made.getOrDefault(line.topic, line.madeMs) != line.madeMs));
  }

  /** Whether it was made through the agent, which then failed to add the keeper. */
  private static boolean wasInterrupted(Roll roll, Line line) {
    return line.lacksKeeper()
        && line.consumers.stream().allMatch(id -> roll.members.get(id).cameThroughAgent);
  }

  /** A consumer has unsubscribed from those topics. That ends the ones of which it was the last. */
  public void unsubscribed(String group, Set<String> topics) throws IOException {
    if (!topics.isEmpty()) {
      change(group, roll -> release(roll, roll.lines(line -> topics.contains(line.topic))));
    }
  }

  /** A consumer of those topics has closed. Nobody would come back to a generated group. */
  public void closed(String group, Set<String> topics) throws IOException {
    if (watch.roll(group).isGenerated) {
      unsubscribed(group, topics);
    }
  }

  /** Ends a subscription that has no consumer. */
  public void end(String group, String topic) throws IOException {
    registry.askPeers();
    change(
        group,
        roll -> {
          Line line = require(roll, topic);
          if (!line.isUnattended()) {
            throw new IOException(name(roll, topic) + " has a consumer");
          }
          release(roll, Collections.singleton(line));
        });
  }

  /** Ends all subscriptions to a topic, unless one of them has a consumer. */
  public void endAll(String topic, boolean tableModel) throws IOException {
    List<Roll> rolls =
        registry.rolls().stream()
            .filter(roll -> roll.tableModel == tableModel && roll.line(topic).isPresent())
            .collect(Collectors.toList());
    if (rolls.stream().allMatch(roll -> roll.isUnattended(topic))) {
      for (Roll roll : rolls) {
        end(roll.group, topic);
        Log.info(name(roll, topic) + " had no consumer, and has ended with its topic");
      }
    }
  }

  public void replay(String group, String topic, long from) throws IOException {
    registry.askPeers();
    change(
        group,
        roll -> {
          Line line = require(roll, topic);
          long last = roll.historyAsked(topic).map(HistoryRequest::id).orElse(line.madeMs);
          long id = Math.max(watch.nowMs(), last + 1);
          write(roll, Note.history(id, Line.byTopic(Collections.singleton(line)), from));
        });
  }

  private static Line require(Roll roll, String topic) throws IOException {
    return roll.line(topic)
        .orElseThrow(() -> new IOException(name(roll, topic) + " does not exist"));
  }

  /** Only the keeper is unsubscribed, so a consumer that has just come keeps the subscription. */
  void release(Roll roll, Collection<Line> lines) throws IOException {
    Set<String> topics =
        topics(lines.stream().filter(Line::isUnattended).collect(Collectors.toList()));
    if (!topics.isEmpty()) {
      registry.unsubscribe(roll, Roll.KEEPER, topics);
    }
  }

  void write(Roll roll, Note note) throws IOException {
    registry.add(roll, note.id, note.attributes);
  }

  static Set<String> topics(Collection<Line> lines) {
    return Line.byTopic(lines).keySet();
  }

  static String name(Roll roll, String topic) {
    return "the subscription of group " + Log.quote(roll.group) + " to " + Log.quote(topic);
  }
}
