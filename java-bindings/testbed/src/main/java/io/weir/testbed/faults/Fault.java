package io.weir.testbed.faults;

import java.util.Locale;
import java.util.stream.Stream;

/** What can befall the cluster. "Leader" and "follower" are those of the episode's Region. */
public enum Fault {
  KILL_LEADER,
  KILL_FOLLOWER,
  KILL_ALL,
  RESTART_LEADER,
  RESTART_FOLLOWER,
  RESTART_ALL,
  /** The leader stops, the follower leads for a while and stops too, and both start. */
  RESTART_IN_TURN,
  /** It stays down until the consumers have had all that the other nodes hold. */
  LEADER_DIES,
  PAUSE_LEADER,
  PAUSE_FOLLOWER,
  /** For longer than IoTDB waits for a consumer with default settings. */
  LONG_PAUSE_LEADER,
  /** It reaches no other node, nor the ConfigNode. Clients still reach it. */
  CUT_OFF_LEADER,
  CUT_OFF_FOLLOWER,
  /** The leader and the follower reach all but each other. */
  SPLIT_REPLICAS,
  MOVE_LEADER,
  MIGRATE_LEADER,
  MIGRATE_FOLLOWER,
  /** More is written to the Region than its WAL retains. */
  OUTRUN_RETENTION,
  CONSUMER_DIES,
  CONSUMER_RESTARTS,
  /** It is frozen until the episode ends. */
  CONSUMER_HANGS,
  /** It polls on, and commits nothing until the episode ends. */
  CONSUMER_NEVER_COMMITS;

  public static Fault named(String label) {
    return Stream.of(values())
        .filter(fault -> fault.label().equalsIgnoreCase(label.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no fault is called '%s'; there are %s"
                        .formatted(label, Stream.of(values()).map(Fault::label).toList())));
  }

  boolean isPartition() {
    return this == CUT_OFF_LEADER || this == CUT_OFF_FOLLOWER || this == SPLIT_REPLICAS;
  }

  /** Whether one node may time a healthy consumer out, which unsubscribes it everywhere. */
  boolean canUnsubscribe() {
    return this == LONG_PAUSE_LEADER || this == CUT_OFF_LEADER || this == CUT_OFF_FOLLOWER;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
