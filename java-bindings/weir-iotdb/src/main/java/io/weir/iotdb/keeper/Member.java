package io.weir.iotdb.keeper;

import java.util.Map;

/** What the ConfigNode has stored of a user's consumer. */
public final class Member {
  /** An attribute that a node with the agent adds. It says who chose the group's id. */
  static final String GROUP_NAMED_BY = "weir.group-named-by";

  private static final String USER = "user";
  private static final String HOST = "host";
  private static final long CLIENTS_HEARTBEAT_MS = 30_000;

  final long heartbeatMs;
  final boolean cameThroughAgent;
  final boolean hasGeneratedGroup;

  Member(Map<String, String> attributes) {
    // The ConfigNode stores whatever a client says, and one bad value must not spoil its group.
    String given = String.valueOf(attributes.get("heartbeat-interval-ms"));
    this.heartbeatMs = given.matches("[0-9]{1,15}") ? Long.parseLong(given) : CLIENTS_HEARTBEAT_MS;
    this.cameThroughAgent = attributes.containsKey(GROUP_NAMED_BY);
    this.hasGeneratedGroup = HOST.equals(attributes.get(GROUP_NAMED_BY));
  }

  /** Marks the attributes of a consumer that is about to be stored. */
  public static void mark(Map<String, String> attributes, boolean hasGeneratedGroup) {
    attributes.put(GROUP_NAMED_BY, hasGeneratedGroup ? HOST : USER);
  }
}
