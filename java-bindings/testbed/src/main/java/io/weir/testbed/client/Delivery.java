package io.weir.testbed.client;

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

  static Delivery read(SubscriptionMessage message) {
    List<Row> rows = new ArrayList<>();
    if (message.getMessageType() == TS_FILE_MESSAGE) {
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

  private static void readTablet(Tablet tablet, List<Row> rows) {
    for (int index = 0; index < tablet.getRowSize(); index++) {
      Binary value = (Binary) tablet.getValue(index, 0);
      byte[] bytes = value == null ? null : value.getValues();
      rows.add(Row.of(tablet.getDeviceId(), tablet.getTimestamp(index), bytes));
    }
  }

  private static void readFile(File file, List<Row> rows) {
    try (TsFileSequenceReader chunks = new TsFileSequenceReader(file.getPath());
        TsFileReader reader = new TsFileReader(chunks)) {
      for (Path series : chunks.getAllPaths()) {
        QueryDataSet points =
            reader.query(QueryExpression.create(new ArrayList<>(List.of(series)), null));
        while (points.hasNext()) {
          RowRecord point = points.next();
          byte[] value = point.getFields().get(0).getBinaryV().getValues();
          rows.add(Row.of(series.getDeviceString(), point.getTimestamp(), value));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
