package io.weir.iotdb.host.repairs;

import io.weir.iotdb.weave.HostClasses;

/** The cure of a fault in how a pipe takes a Region's stored and live entries. */
abstract class PipeSourceRepair extends Repair {
  static final String SOURCES = "org.apache.iotdb.db.pipe.source.dataregion.";
  static final String LIVE = SOURCES + "realtime.PipeRealtimeDataRegion";
  static final String HISTORY =
      SOURCES + "historical.PipeHistoricalDataRegionTsFileAndDeletionSource";

  PipeSourceRepair(String name, String... needs) {
    super(name, needs);
  }

  /** Earlier releases have these faults too, in other code that the agent does not mend. */
  @Override
  final boolean hasFault(HostClasses host) {
    return host.has(HISTORY, "compareTsFileResourcesByQueryPriority");
  }
}
