package io.weir.iotdb.ops;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Checks and carries out {@code unsubscribe} and {@code replay}. */
final class SubscriptionCommands {
  private static final int MOST_NAMED = 10;

  private SubscriptionCommands() {}

  static void handle(Request request, Groups groups, NodeStatus status, Answer answer) {
    Subscriptions all =
        groups
            .subscriptions()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "This DataNode keeps no durable subscriptions: it is still starting, or"
                            + " `status` shows that the part for them is not on."));
    Subscription one = find(all.all(), request.filter);
    answer.timestampPrecision = all.timestampPrecision();
    try {
      if (request.kind == Request.Kind.REPLAY) {
        replay(all, one, request);
      } else {
        answer.status = status.readGroups(request.filter);
        unsubscribe(all, one, request);
      }
    } catch (IOException e) {
      Log.warn("a command failed", e);
      throw new RefusedException("The command failed: " + e.getMessage());
    }
  }

  private static void replay(Subscriptions all, Subscription one, Request request)
      throws IOException {
    if (!one.isIncremental()) {
      throw new RefusedException(
          "Topic "
              + Log.quote(one.topic())
              + " is a pipe topic, and only one with mode=incremental can be replayed."
              + " To read a pipe topic's history again, subscribe to it in a new group.");
    }
    if (request.confirmed) {
      all.replay(one.group(), one.topic(), request.from);
      String from = request.from == Long.MIN_VALUE ? "the beginning" : "timestamp " + request.from;
      Log.warn(logLine("replay", one) + ", from " + from);
    }
  }

  /** A consumer whose subscription ends under it is not told, and polls emptily for good. */
  private static void unsubscribe(Subscriptions all, Subscription one, Request request)
      throws IOException {
    if (!one.consumers().isEmpty()) {
      throw new RefusedException(
          "Group "
              + Log.quote(one.group())
              + " still has consumers of topic "
              + Log.quote(one.topic())
              + ": "
              + some(one.consumers().stream())
              + ". Close them first. One that was killed counts until IoTDB times it out.");
    }
    if (request.confirmed) {
      all.end(one.group(), one.topic());
      Log.warn(logLine("unsubscribe", one));
    }
  }

  private static Subscription find(List<Subscription> all, Filter filter) {
    List<Subscription> ofGroup =
        all.stream().filter(one -> one.group().equals(filter.group())).collect(toList());
    String group = Log.quote(filter.group());
    if (ofGroup.isEmpty()) {
      throw new RefusedException(
          "There is no group "
              + group
              + " with a subscription. Letter case counts. The groups: "
              + some(all.stream().map(Subscription::group))
              + ".");
    }
    return ofGroup.stream()
        .filter(one -> one.topic().equals(filter.topic()))
        .findAny()
        .orElseThrow(
            () ->
                new RefusedException(
                    "Group "
                        + group
                        + " does not subscribe to "
                        + Log.quote(filter.topic())
                        + ". Letter case counts. Its topics: "
                        + some(ofGroup.stream().map(Subscription::topic))
                        + "."));
  }

  private static String some(Stream<String> names) {
    List<String> all = names.distinct().sorted().collect(toList());
    int more = all.size() - MOST_NAMED;
    return all.isEmpty()
        ? "none"
        : all.stream().limit(MOST_NAMED).map(Log::quote).collect(joining(", "))
            + (more > 0 ? " and " + more + " more" : "");
  }

  private static String logLine(String command, Subscription one) {
    return String.format(
        "group %s: an operator ran `%s` on topic %s",
        Log.quote(one.group()), command, Log.quote(one.topic()));
  }
}
