package io.weir.iotdb.broker;

import java.util.List;
import java.util.OptionalLong;

/** One group's subscription to one topic, as the whole cluster has it at one moment. */
public final class Subscription {
  private final String group;
  private final String topic;
  private final boolean incremental;
  private final List<String> consumers;
  private final OptionalLong unattendedMs;
  private final OptionalLong expiresInMs;

  public Subscription(
      String group,
      String topic,
      boolean incremental,
      List<String> consumers,
      OptionalLong unattendedMs,
      OptionalLong expiresInMs) {
    this.group = group;
    this.topic = topic;
    this.incremental = incremental;
    this.consumers = consumers;
    this.unattendedMs = unattendedMs;
    this.expiresInMs = expiresInMs;
  }

  public String group() {
    return group;
  }

  public String topic() {
    return topic;
  }

  /** False for a pipe topic. */
  public boolean isIncremental() {
    return incremental;
  }

  /** The users' consumers that are subscribed, whether they poll or not. */
  public List<String> consumers() {
    return consumers;
  }

  /** For how long it has had no consumer; empty while it has one. */
  public OptionalLong unattendedMs() {
    return unattendedMs;
  }

  /** Empty while it has a consumer, or if it never expires. */
  public OptionalLong expiresInMs() {
    return expiresInMs;
  }
}
