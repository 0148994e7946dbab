package io.weir.iotdb.broker;

import io.weir.iotdb.support.Log;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The Regions whose committed progress the host has failed to store. The first failure can come
 * before Weir has opened the group.
 */
public final class UnstoredProgress {
  /** By group, topic and Region. */
  private final Map<List<String>, String> faults = new ConcurrentHashMap<>();

  UnstoredProgress() {}

  public void failed(String group, String topic, String region, Throwable cause) {
    String fault =
        "IoTDB cannot store its progress in topic "
            + Log.quote(topic)
            + ", so rows may repeat or be skipped after a restart: "
            + Log.quote(cause.toString());
    if (faults.put(Arrays.asList(group, topic, region), fault) == null) {
      Log.error("group " + Log.quote(group) + ": " + fault);
    }
  }

  public void stored(String group, String topic, String region) {
    faults.remove(Arrays.asList(group, topic, region));
  }

  /** All of the topic's Regions are stored, or the subscription has ended. */
  public void forget(String group, String topic) {
    faults.keySet().removeIf(key -> key.get(0).equals(group) && key.get(1).equals(topic));
  }

  Optional<String> any(String group, Set<String> topics) {
    return faults.entrySet().stream()
        .filter(one -> one.getKey().get(0).equals(group) && topics.contains(one.getKey().get(1)))
        .map(Map.Entry::getValue)
        .findAny();
  }
}
