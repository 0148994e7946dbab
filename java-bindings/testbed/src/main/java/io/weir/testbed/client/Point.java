package io.weir.testbed.client;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** A row with its value, on its way to IoTDB. A table's device is written {@code table.tag}. */
record Point(String device, long time, Binary value) {
  static Point random(String device, long time, int valueBytes, SplittableRandom random) {
    byte[] value = new byte[valueBytes];
    random.nextBytes(value);
    return new Point(device, time, new Binary(value));
  }

  static List<Row> rows(List<Point> points) {
    return points.stream().map(one -> Row.of(one.device, one.time, one.value.getValues())).toList();
  }

  /** The points of one device of the tree model. */
  static Tablet tablet(List<Point> points) {
    return fill(
        new Tablet(
            points.get(0).device,
            List.of(new MeasurementSchema(Writer.MEASUREMENT, TSDataType.BLOB)),
            points.size()),
        points);
  }

  static Tablet fill(Tablet tablet, List<Point> points) {
    for (int index = 0; index < points.size(); index++) {
      tablet.addTimestamp(index, points.get(index).time);
      tablet.addValue(Writer.MEASUREMENT, index, points.get(index).value);
    }
    // TsFile 1 does not count the rows itself.
    Members.write(tablet, "rowSize", points.size());
    return tablet;
  }

  String table() {
    return device.substring(0, device.indexOf('.'));
  }

  String tag() {
    return device.substring(device.indexOf('.') + 1);
  }
}
