package io.weir.testbed.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/** What a stock consumer is opened with. It commits only when told to. */
public final class ConsumerSettings {
  final Properties properties = new Properties();

  public ConsumerSettings(List<Integer> ports, String group, String name, Path downloads) {
    properties.put("node-urls", ports.stream().map(port -> "127.0.0.1:" + port).toList());
    if (!StockClient.HAS_TREE_PACKAGE) {
      // Without these, 2.0.1-beta's client ignores the list and calls localhost:6667.
      properties.put("host", "127.0.0.1");
      properties.put("port", ports.get(0));
    }
    properties.put("group-id", group);
    properties.put("consumer-id", name);
    properties.put("file-save-dir", downloads.toString());
    properties.put("auto-commit", false);
  }

  public ConsumerSettings group(String group) {
    properties.put("group-id", group);
    return this;
  }

  /** IoTDB then makes a group's id up. */
  public ConsumerSettings withoutGroup() {
    properties.remove("group-id");
    return this;
  }

  /** Commits by itself every five seconds, which is the client's default. */
  public ConsumerSettings autoCommit() {
    properties.put("auto-commit", true);
    return this;
  }

  public ConsumerSettings autoCommit(Duration interval) {
    properties.put("auto-commit-interval-ms", interval.toMillis());
    return autoCommit();
  }

  /** The largest response that the consumer takes. */
  public ConsumerSettings frame(int bytes) {
    properties.put("thrift-max-frame-size", bytes);
    return this;
  }

  /** Looks for lost and returned DataNodes, and renews leases, every few seconds. */
  public ConsumerSettings attentive() {
    properties.put("endpoints-sync-interval-ms", 5_000L);
    return soonTimedOut();
  }

  /** With heartbeats this close, the host's timeout is its least, 10 s. */
  public ConsumerSettings soonTimedOut() {
    properties.put("heartbeat-interval-ms", 2_000L);
    return this;
  }

  /** The host closes a consumer after three missed heartbeats. This one's are a day apart. */
  public ConsumerSettings neverTimedOut() {
    properties.put("heartbeat-interval-ms", Duration.ofDays(1).toMillis());
    return this;
  }

  /** How long the client waits for the answer to one request. */
  public ConsumerSettings connectionTimeout(Duration timeout) {
    properties.put("connection-timeout-ms", (int) timeout.toMillis());
    return this;
  }

  /** How long each poll of a push consumer lasts. */
  public ConsumerSettings pushPolls(Duration timeout) {
    properties.put("auto-poll-timeout-ms", timeout.toMillis());
    return this;
  }

  /** Who the consumer claims to be, for topics that have an owner. */
  public ConsumerSettings owner(String id, long epoch) {
    properties.put("owner-id", id);
    properties.put("owner-epoch", epoch);
    return this;
  }

  public ConsumerSettings user(String name, String password) {
    properties.put("username", name);
    properties.put("password", password);
    return this;
  }

  String name() {
    return properties.getProperty("consumer-id");
  }
}
