package io.weir.iotdb.host.backfill;

import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TablePattern;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TreePattern;
import org.apache.iotdb.db.subscription.columnfilter.ColumnFilterMatcher;
import org.apache.iotdb.db.subscription.columnfilter.TabletColumnPruner;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.write.record.Tablet;

/** What a topic selects, by the same patterns and filter as for the WAL's entries. */
public final class Selection {
  /** {@code ConsensusLogToTabletConverter}, which has one of the two patterns. */
  public interface ConverterView {
    @Reads("treePattern")
    TreePattern weirPaths();

    @Reads("tablePattern")
    TablePattern weirTables();

    @Calls("getColumnFilterMatcher")
    ColumnFilterMatcher weirColumnFilter();

    String getDatabaseName();
  }

  private final ConverterView topic;

  Selection(ConverterView topic) {
    this.topic = topic;
  }

  boolean isOfTables() {
    return topic.weirTables() != null;
  }

  boolean takes(IDeviceID device) {
    return isOfTables()
        ? topic.weirTables().matchesTable(device.getTableName())
        : topic.weirPaths().mayOverlapWithDevice(device);
  }

  boolean takes(IDeviceID device, String measurement) {
    return isOfTables()
        || topic.weirPaths().isRoot()
        || topic.weirPaths().coversDevice(device)
        || topic.weirPaths().matchesMeasurement(device, measurement);
  }

  /** Null if the filter leaves nothing of it. */
  Tablet filtered(Tablet tablet) {
    return isOfTables()
        ? TabletColumnPruner.pruneTableModelTablet(
            tablet, topic.getDatabaseName(), topic.weirColumnFilter())
        : tablet;
  }
}
