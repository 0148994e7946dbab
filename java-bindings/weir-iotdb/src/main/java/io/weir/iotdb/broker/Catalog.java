package io.weir.iotdb.broker;

import java.io.IOException;
import java.util.Map;

/** What the host knows of its cluster and its topics. */
public interface Catalog {
  int localNodeId();

  /** Every DataRegion of the cluster, with its database. This call may be slow. */
  Map<String, String> databasesByRegion() throws IOException;
}
