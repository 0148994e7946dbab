package io.weir.iotdb.consensus;

import java.io.IOException;
import java.util.Map;
import java.util.function.Predicate;

/** What the host knows of its cluster and its topics. */
public interface Catalog {
  int localNodeId();

  /** Tells by a database's name whether the topic reads that database's Regions. */
  Predicate<String> scopeOf(String topic);

  /** Every DataRegion of the cluster, with its database. This call may be slow. */
  Map<String, String> databasesByRegion() throws IOException;
}
