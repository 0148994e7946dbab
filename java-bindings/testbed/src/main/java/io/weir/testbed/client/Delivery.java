package io.weir.testbed.client;

import io.weir.testbed.cluster.Host;
import java.util.ArrayList;
import java.util.List;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;

/** One event as a consumer has read it. */
public record Delivery(SubscriptionMessage message, String region, List<Row> rows) {
  private static final int FIRST_STAND_IN = 30_000;
  private static final short TS_FILE_MESSAGE = 1;
  private static final String DEVICE_FIELD =
      Host.has("org.apache.tsfile.file.metadata.TableSchema") ? "insertTargetName" : "deviceId";

  static Delivery read(SubscriptionMessage message) {
    return read(message, false);
  }

  static Delivery read(SubscriptionMessage message, boolean tableModel) {
    List<Row> rows = new ArrayList<>();
    if (message.getMessageType() == TS_FILE_MESSAGE) {
      rows.addAll(TsFiles.rows(StockClient.tsFile(message)));
    } else {
      StockClient.tablets(message).forEachRemaining(tablet -> readTablet(tablet, tableModel, rows));
    }
    rows.removeIf(row -> row.time() == Row.SEED_TIME);
    return new Delivery(message, StockClient.region(message), rows);
  }

  public static long rowCount(List<Delivery> deliveries) {
    return deliveries.stream().mapToLong(delivery -> delivery.rows.size()).sum();
  }

  /**
   * Whether a DataNode is its writer. Rows from the Region's files have a stand-in, or none. A
   * message that Weir has cut by device names the writer of the last event that went out whole.
   */
  public boolean isFromWal() {
    Object writer =
        region.isEmpty() ? null : Members.get(message.getCommitContext(), "getWriterId");
    int node = writer == null ? 0 : (Integer) Members.get(writer, "getNodeId");
    return node > 0 && node < FIRST_STAND_IN;
  }

  public boolean isTsFile() {
    return message.getMessageType() == TS_FILE_MESSAGE;
  }

  /** By its fields, since TsFile 1 has no getters. A table's value follows its tags. */
  private static void readTablet(Tablet tablet, boolean tableModel, List<Row> rows) {
    String target = (String) Members.read(tablet, DEVICE_FIELD);
    long[] times = (long[]) Members.read(tablet, "timestamps");
    Object[] columns = (Object[]) Members.read(tablet, "values");
    Binary[] values = (Binary[]) columns[columns.length - 1];
    int count = (Integer) Members.read(tablet, "rowSize");
    for (int index = 0; index < count; index++) {
      String device = tableModel ? tablet.getDeviceID(index).toString() : target;
      rows.add(
          Row.of(device, times[index], values[index] == null ? null : values[index].getValues()));
    }
  }
}
