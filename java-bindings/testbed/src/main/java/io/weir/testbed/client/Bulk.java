package io.weir.testbed.client;

import io.weir.testbed.cluster.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** More rows than a ledger can hold. Each device has the times 1, 2, 3 and so on. */
public final class Bulk {
  private final Map<String, Tablet> tablets = new HashMap<>();
  private final Map<String, Long> received = new HashMap<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final int rowsPerTablet;
  private long lastTime;
  private long fresh;
  private long repeated;
  private long skipped;

  /** A row has a whole number, a real one, and 8 bytes. */
  public Bulk(String database, int devices, int rowsPerTablet) {
    this.rowsPerTablet = rowsPerTablet;
    for (int number = 0; number < devices; number++) {
      String device = database + ".d" + number;
      tablets.put(
          device,
          new Tablet(
              device,
              List.of(
                  new MeasurementSchema("count", TSDataType.INT64),
                  new MeasurementSchema("level", TSDataType.DOUBLE),
                  new MeasurementSchema(Writer.MEASUREMENT, TSDataType.BLOB)),
              rowsPerTablet));
    }
  }

  /** One call of {@code insertTablets}. */
  public void write(Sql sql) {
    for (Tablet tablet : tablets.values()) {
      for (int row = 0; row < rowsPerTablet; row++) {
        byte[] bytes = new byte[Long.BYTES];
        random.nextBytes(bytes);
        tablet.addTimestamp(row, lastTime + 1 + row);
        tablet.addValue("count", row, lastTime + row);
        tablet.addValue("level", row, random.nextDouble());
        tablet.addValue(Writer.MEASUREMENT, row, new Binary(bytes));
      }
      Members.write(tablet, "rowSize", rowsPerTablet);
    }
    sql.call("insertTablets", session -> session.insertTablets(tablets, true));
    lastTime += rowsPerTablet;
  }

  public long written() {
    return lastTime * tablets.size();
  }

  public void receive(List<Delivery> deliveries) {
    for (Delivery delivery : deliveries) {
      for (Row row : delivery.rows()) {
        long last = received.getOrDefault(row.device(), 0L);
        if (row.time() <= last) {
          repeated++;
        } else {
          fresh++;
          skipped += row.time() - last - 1;
          received.put(row.device(), row.time());
        }
      }
    }
  }

  public long received() {
    return fresh;
  }

  public long repeated() {
    return repeated;
  }

  /** Rows that had not come when a later one of their device did. */
  public long skipped() {
    return skipped;
  }
}
