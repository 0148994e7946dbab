package io.weir.iotdb.keeper;

/** How a topic is served. */
public enum TopicKind {
  INCREMENTAL,
  PIPE,
  /** It gets no keeper: it ends by itself, and a new subscription has all of it again. */
  SNAPSHOT
}
