package io.weir.testbed.faults;

import java.util.EnumSet;
import java.util.Locale;
import java.util.stream.Stream;

/** What can befall the cluster. "Leader" and "follower" are those of the episode's Region. */
public enum Fault {
  KILL_LEADER(7),
  KILL_FOLLOWER(3),
  KILL_ALL(2),
  RESTART_LEADER(4),
  RESTART_FOLLOWER(2),
  RESTART_ALL(1),
  /** The leader stops, the follower leads for a while and stops too, and both start. */
  RESTART_IN_TURN(2),
  /** It stays down until the consumers have had all that the other nodes hold. */
  LEADER_DIES(1),
  PAUSE_LEADER(3),
  PAUSE_FOLLOWER(2),
  /** For longer than IoTDB waits for a consumer with default settings. */
  LONG_PAUSE_LEADER(1),
  /** It reaches no other node, nor the ConfigNode. Clients still reach it. */
  CUT_OFF_LEADER(1),
  CUT_OFF_FOLLOWER(1),
  /** The leader and the follower reach all but each other. */
  SPLIT_REPLICAS(1),
  MOVE_LEADER(11),
  MIGRATE_LEADER(2),
  MIGRATE_FOLLOWER(2),
  /** Nobody polls, and both replicas migrate in turn, so that no WAL has the backlog. */
  MIGRATE_BACKLOG(2),
  /** A fresh DataNode joins, and the leader's is removed. */
  REMOVE_NODE(2),
  /** A TsFile with rows of the topics' devices is loaded into each Region. */
  LOAD_FILE(11),
  /** Nobody polls, and the backlog passes Weir's bound on the WAL. */
  OUTRUN_WAL_LIMIT(5),
  /** More is written to the Region than its WAL retains. */
  OUTRUN_RETENTION(2),
  CONSUMER_DIES(5),
  CONSUMER_RESTARTS(5),
  /** It is frozen until the episode ends. */
  CONSUMER_HANGS(4),
  /** It polls on, and commits nothing until the episode ends. */
  CONSUMER_NEVER_COMMITS(4),
  /** All consumers close. Others come when the episode ends, with other ids. */
  CLOSE_CONSUMERS(6),
  /** The same with {@code kill -9}. */
  KILL_CONSUMERS(5),
  /** The same, and they stay away until IoTDB has timed them out. */
  CONSUMERS_TIME_OUT(3);

  /** How many of a hundred faults are this one. Those that take long have few. */
  final int share;

  Fault(int share) {
    this.share = share;
  }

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

  boolean movesRegions() {
    return EnumSet.range(MOVE_LEADER, REMOVE_NODE).contains(this);
  }

  boolean isPartition() {
    return this == CUT_OFF_LEADER || this == CUT_OFF_FOLLOWER || this == SPLIT_REPLICAS;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
