package io.weir.iotdb.broker;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** What the groups need to know of their host. Not asked before the first group opens. */
public interface HostFacts {
  /** Stands for a lease that never ends. */
  Duration ENDLESS = Duration.ofDays(36_500);

  Duration lease();

  /** How far a response is filled, whatever the frames allow. A larger event goes alone. */
  default long responseBytes() {
    return Long.MAX_VALUE;
  }

  /** Whether the host refuses a response over nine tenths of the frame, as it does in stock. */
  default boolean checksSizes() {
    return false;
  }

  /** For the names of a group and a pipe topic together, of which the host makes a folder's. */
  default int mostPipeNameBytes() {
    return Integer.MAX_VALUE;
  }

  /** Empty if the host has no such setting. */
  Optional<Duration> consumerTimeout();

  Set<String> subscribedTopics(String group, String consumer);
}
