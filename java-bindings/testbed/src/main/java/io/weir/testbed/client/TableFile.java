package io.weir.testbed.client;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.tsfile.exception.read.ReadProcessException;
import org.apache.tsfile.exception.write.NoMeasurementException;
import org.apache.tsfile.exception.write.NoTableException;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.read.query.dataset.ResultSet;
import org.apache.tsfile.read.v4.ITsFileReader;
import org.apache.tsfile.read.v4.TsFileReaderBuilder;

/** Reads a TsFile of the table model. It is a class apart because TsFile 1 lacks these types. */
final class TableFile {
  private TableFile() {}

  static List<Row> rows(File file) {
    List<Row> rows = new ArrayList<>();
    try (ITsFileReader reader = new TsFileReaderBuilder().file(file).build()) {
      for (TableSchema schema : reader.getAllTableSchema()) {
        String table = schema.getTableName();
        try (ResultSet result =
            reader.query(table, List.of(Writer.MEASUREMENT), Long.MIN_VALUE, Long.MAX_VALUE)) {
          while (result.next()) {
            rows.add(Row.of(table, result.getLong(1), result.getBinary(2)));
          }
        }
      }
    } catch (IOException | ReadProcessException | NoTableException | NoMeasurementException e) {
      throw new IllegalStateException("cannot read " + file, e);
    }
    return rows;
  }
}
