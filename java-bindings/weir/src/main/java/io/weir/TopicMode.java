package io.weir;

/** Who may take from a topic's queues. */
public enum TopicMode {
  /** Each Region has one owner. */
  EXCLUSIVE,
  /** Any subscriber may take from any Region. */
  SHARED
}
