package io.weir.testbed.faults;

import java.util.Locale;

/** What can befall the cluster. "Leader" and "follower" are those of the episode's Region. */
enum Fault {
  KILL_LEADER,
  KILL_FOLLOWER,
  KILL_ALL,
  RESTART_LEADER,
  RESTART_FOLLOWER,
  RESTART_ALL,
  /** It stays down until the consumers have had all that the other nodes hold. */
  LEADER_DIES,
  PAUSE_LEADER,
  PAUSE_FOLLOWER,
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

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
