package io.weir.iotdb.broker;

import io.weir.WeirException;
import io.weir.iotdb.support.Log;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What Weir refuses a group's topics at present, for a limit or for lack of memory. */
final class Refusals {
  private final String group;
  private final Map<String, WeirException> byTopic = new ConcurrentHashMap<>();

  Refusals(String group) {
    this.group = group;
  }

  /** Logs only the first in a row. */
  void add(String topic, WeirException refusal) {
    if (byTopic.put(topic, refusal) == null) {
      Log.error("group " + Log.quote(group) + ": " + describe(topic, refusal));
    }
  }

  /** Forgets the topic's refusal, unless the retry meets another. */
  void retry(String topic, Runnable retry) {
    WeirException before = byTopic.get(topic);
    retry.run();
    byTopic.remove(topic, before);
  }

  void keepOnly(Set<String> topics) {
    byTopic.keySet().retainAll(topics);
  }

  Optional<String> any() {
    return byTopic.entrySet().stream().findAny().map(one -> describe(one.getKey(), one.getValue()));
  }

  private static String describe(String topic, WeirException refusal) {
    return "Weir refused a call for topic "
        + Log.quote(topic)
        + ": "
        + refusal.getMessage()
        + ". It is tried again each second, and the rest goes on.";
  }
}
