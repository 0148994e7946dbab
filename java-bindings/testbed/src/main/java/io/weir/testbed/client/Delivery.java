package io.weir.testbed.client;

import io.weir.testbed.cluster.Host;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.tsfile.read.TsFileReader;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.read.common.Path;
import org.apache.tsfile.read.common.RowRecord;
import org.apache.tsfile.read.expression.QueryExpression;
import org.apache.tsfile.read.query.dataset.QueryDataSet;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;

/** One event as a consumer has read it. */
public record Delivery(SubscriptionMessage message, String region, List<Row> rows) {
  private static final short TS_FILE_MESSAGE = 1;
  private static final String DEVICE_FIELD =
      Host.has("org.apache.tsfile.file.metadata.TableSchema") ? "insertTargetName" : "deviceId";

  static Delivery read(SubscriptionMessage message) {
    return read(message, false);
  }

  static Delivery read(SubscriptionMessage message, boolean tableModel) {
    List<Row> rows = new ArrayList<>();
    if (message.getMessageType() == TS_FILE_MESSAGE && tableModel) {
      rows.addAll(TableFile.rows(StockClient.tsFile(message)));
    } else if (message.getMessageType() == TS_FILE_MESSAGE) {
      readFile(StockClient.tsFile(message), rows);
    } else {
      StockClient.tablets(message).forEachRemaining(tablet -> readTablet(tablet, rows));
    }
    rows.removeIf(row -> row.time() == Row.SEED_TIME);
    return new Delivery(message, StockClient.region(message), rows);
  }

  public static long rowCount(List<Delivery> deliveries) {
    return deliveries.stream().mapToLong(delivery -> delivery.rows.size()).sum();
  }

  public boolean isTsFile() {
    return message.getMessageType() == TS_FILE_MESSAGE;
  }

  /** By its fields, since TsFile 1 has no getters. */
  private static void readTablet(Tablet tablet, List<Row> rows) {
    String device = (String) Members.read(tablet, DEVICE_FIELD);
    long[] times = (long[]) Members.read(tablet, "timestamps");
    Binary[] values = (Binary[]) ((Object[]) Members.read(tablet, "values"))[0];
    int count = (Integer) Members.read(tablet, "rowSize");
    for (int index = 0; index < count; index++) {
      rows.add(
          Row.of(device, times[index], values[index] == null ? null : values[index].getValues()));
    }
  }

  private static void readFile(File file, List<Row> rows) {
    try (TsFileSequenceReader chunks = new TsFileSequenceReader(file.getPath());
        TsFileReader reader = new TsFileReader(chunks)) {
      for (Path series : chunks.getAllPaths()) {
        String path = series.getFullPath();
        String device = path.substring(0, path.lastIndexOf('.'));
        QueryDataSet points =
            reader.query(QueryExpression.create(new ArrayList<>(List.of(series)), null));
        while (points.hasNext()) {
          RowRecord point = points.next();
          byte[] value = point.getFields().get(0).getBinaryV().getValues();
          rows.add(Row.of(device, point.getTimestamp(), value));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
