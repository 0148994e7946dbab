package io.weir.iotdb.host.repairs;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Topics;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Refusal;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.queryengine.plan.statement.metadata.subscription.AlterTopicStatement;

/**
 * Refuses an {@code alter topic} that the topic's subscriptions would ignore.
 *
 * <p>A subscription reads what its topic selects once, as it begins. The host stores a change all
 * the same, and only Regions that are made or restarted later may follow it.
 */
public final class AlterTopic extends Repair {
  private static final String STATEMENT =
      "org.apache.iotdb.db.queryengine.plan.statement.metadata.subscription.AlterTopicStatement";
  private static final Pattern READ_BY_ALL = Pattern.compile("path|pattern|database|table");

  /** The host itself refuses these for a consensus topic. */
  private static final Pattern READ_BY_PIPES =
      Pattern.compile("start-time|end-time|format|loose-range|strict|(source|processor|sink).*");

  private final Groups groups;

  public AlterTopic(Groups groups) {
    super("alter-topic", PipeBroker.NAME);
    this.groups = groups;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(STATEMENT);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);

    weave.on(Names.STATEMENT_EXECUTOR).adviseRefusing("alterTopic", 1, Check.class);
  }

  /**
   * Returns the groups whose subscriptions are to end once the change is made. They are those of a
   * pipe topic with no consumer at all: a new one begins with all stored rows, so nothing is lost.
   */
  public Set<String> check(AlterTopicStatement statement) {
    String topic = statement.getTopicName();
    Map<String, String> given = statement.getTopicAttributes();
    if (readOnce(given.keySet().stream(), false).isEmpty()) {
      return Collections.emptySet();
    }
    try {
      boolean tableModel = Topics.isTableModel(given);
      Map<String, String> stored = Topics.of(tableModel).getOrDefault(topic, given);
      List<String> ignored =
          readOnce(
              given.keySet().stream().filter(key -> !given.get(key).equals(stored.get(key))),
              Topics.isIncremental(stored));
      Set<String> subscribers = Topics.subscribedGroups(topic, tableModel);
      if (ignored.isEmpty() || subscribers.isEmpty()) {
        return Collections.emptySet();
      }
      if (!Topics.isIncremental(stored) && unattendedGroups(topic).containsAll(subscribers)) {
        return subscribers;
      }
      throw new Refusal(
          String.format(
              "Weir: topic %s is subscribed by %s, and a subscription ignores a change of %s."
                  + " Create a new topic, or end the subscriptions first, by unsubscribe or"
                  + " drop subscription.",
              Log.quote(topic), quoted(subscribers), quoted(ignored)));
    } catch (IOException e) {
      throw new Refusal("Weir: cannot tell whether " + Log.quote(topic) + " is subscribed: " + e);
    }
  }

  private Set<String> unattendedGroups(String topic) {
    return groups.subscriptions().map(Subscriptions::all).orElse(Collections.emptyList()).stream()
        .filter(one -> one.topic().equals(topic) && one.consumers().isEmpty())
        .map(Subscription::group)
        .collect(Collectors.toSet());
  }

  /** The host has waited for the ConfigNode, so the outcome is there. */
  public void answered(AlterTopicStatement statement, Set<String> subscribers, Future<?> outcome)
      throws InterruptedException {
    if (subscribers == null || subscribers.isEmpty()) {
      return;
    }
    try {
      outcome.get();
      for (String group : subscribers) {
        groups.subscriptions().get().end(group, statement.getTopicName());
      }
    } catch (ExecutionException refusedByHost) {
      return;
    } catch (IOException e) {
      throw new Refusal(
          "Weir: the topic is altered, and a subscription ignores that until it is dropped: "
              + e.getMessage());
    }
  }

  private static List<String> readOnce(Stream<String> keys, boolean incremental) {
    return keys.filter(
            key -> matches(READ_BY_ALL, key) || (!incremental && matches(READ_BY_PIPES, key)))
        .sorted()
        .collect(Collectors.toList());
  }

  private static boolean matches(Pattern keys, String key) {
    return keys.matcher(key.toLowerCase(Locale.ROOT)).matches();
  }

  private static String quoted(Collection<String> names) {
    return names.stream().map(Log::quote).collect(Collectors.joining(", "));
  }

  static final class Check {
    @Advice.OnMethodEnter
    static Set<String> enter(@Advice.Argument(0) AlterTopicStatement statement) {
      return Wired.get(AlterTopic.class).check(statement);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) AlterTopicStatement statement,
        @Advice.Enter Set<String> subscribers,
        @Advice.Return Future<?> outcome)
        throws InterruptedException {
      Wired.get(AlterTopic.class).answered(statement, subscribers, outcome);
    }
  }
}
