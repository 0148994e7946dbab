package io.weir;

/** Who keeps a topic's queues. */
public enum Storage {
  /** Weir does: the host offers events. */
  BUILT_IN,
  /** The host does, behind a {@link HostQueue} for each Region. */
  HOST
}
