package io.weir.testbed.client;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.read.TsFileReader;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.read.common.Path;
import org.apache.tsfile.read.common.RowRecord;
import org.apache.tsfile.read.expression.QueryExpression;
import org.apache.tsfile.read.query.dataset.QueryDataSet;

/** Reads a closed TsFile of either model. */
final class TsFiles {
  private TsFiles() {}

  static List<Row> rows(File file) {
    List<Row> rows = new ArrayList<>();
    try (TsFileSequenceReader chunks = new TsFileSequenceReader(file.getPath());
        TsFileReader reader = new TsFileReader(chunks)) {
      for (IDeviceID device : chunks.getAllDevices()) {
        String name = device.toString();
        Path series = new Path(device, Writer.MEASUREMENT, false);
        QueryDataSet points =
            reader.query(QueryExpression.create(new ArrayList<>(List.of(series)), null));
        while (points.hasNext()) {
          RowRecord point = points.next();
          byte[] value = point.getFields().get(0).getBinaryV().getValues();
          rows.add(Row.of(name, point.getTimestamp(), value));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }
}
