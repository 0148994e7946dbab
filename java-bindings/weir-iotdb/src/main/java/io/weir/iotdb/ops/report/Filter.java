package io.weir.iotdb.ops.report;

import java.util.Collection;

/** Chooses by exact names. A null name admits all. */
public final class Filter {
  public static final Filter ALL = new Filter(null, null, null, null);

  private final String group;
  private final String topic;
  private final String region;
  private final String consumer;

  public Filter(String group, String topic, String region, String consumer) {
    this.group = group;
    this.topic = topic;
    this.region = region;
    this.consumer = consumer;
  }

  public String group() {
    return group;
  }

  public String topic() {
    return topic;
  }

  public String consumer() {
    return consumer;
  }

  public boolean admitsAll() {
    return group == null && !narrowsGroups();
  }

  public boolean narrowsGroups() {
    return topic != null || narrowsTopics();
  }

  public boolean narrowsTopics() {
    return region != null || consumer != null;
  }

  public boolean admitsGroup(String name) {
    return group == null || group.equals(name);
  }

  /** Whether a topic is shown even without a Region. */
  public boolean admitsWholeTopic(String name) {
    return !narrowsTopics() && (topic == null || topic.equals(name));
  }

  public boolean admitsQueue(String topicName, String regionName) {
    // SHOW REGIONS gives only the number, which also needs no quotes in a shell.
    return (topic == null || topic.equals(topicName))
        && (region == null || region.equals(regionName) || regionName.endsWith("[" + region + "]"));
  }

  public boolean admitsConsumer(String name, Collection<String> topics) {
    return (consumer == null || consumer.equals(name)) && (topic == null || topics.contains(topic));
  }
}
