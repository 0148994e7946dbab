package io.weir;

import java.util.Set;

/** A set of topic names and its id, shared by all consumers that poll it. */
final class TopicSet {
  final long id;
  final boolean hasHostQueues;
  private final String[] names;

  /** A name may stand for another topic by now. */
  volatile boolean outdated;

  TopicSet(Set<String> names, boolean hasHostQueues, long id) {
    this.hasHostQueues = hasHostQueues;
    this.names = names.toArray(new String[0]);
    this.id = id;
  }

  /** Much cheaper than hashing the set to look it up. */
  boolean standsFor(Set<String> topics) {
    if (outdated || topics.size() != names.length) {
      return false;
    }
    for (String name : names) {
      if (!topics.contains(name)) {
        return false;
      }
    }
    return true;
  }
}
