package io.weir.testbed.client;

import io.weir.testbed.cluster.Sql;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.iotdb.commons.utils.FileUtils;
import org.apache.tsfile.exception.write.WriteProcessException;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.Tablet;

/** Rows that enter the database as a TsFile, and so never pass through a WAL. */
final class LoadedFile {
  private LoadedFile() {}

  /** The file has the devices of that style. A table's database must be the session's. */
  static void load(Sql sql, Style style, List<Point> points) {
    try {
      File file = Files.createTempDirectory("weir-load-").resolve("1-1-0-0.tsfile").toFile();
      try {
        write(file, style, points);
        sql.execute("load '" + file + "'");
      } finally {
        FileUtils.deleteFileOrDirectory(file.getParentFile(), true);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (WriteProcessException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static void write(File file, Style style, List<Point> points)
      throws IOException, WriteProcessException {
    try (TsFileWriter writer = new TsFileWriter(file)) {
      if (style.isTableModel()) {
        Tablet tablet = Style.tableTablet(points);
        writer.registerTableSchema(
            new TableSchema(points.get(0).table(), tablet.getSchemas(), Style.tagAndField()));
        writer.writeTable(tablet);
        return;
      }
      for (Tablet tablet : Style.tablets(points).values()) {
        if (style == Style.ALIGNED_TABLETS || style == Style.ALIGNED_RECORDS) {
          writer.registerAlignedTimeseries(tablet.getDeviceId(), tablet.getSchemas());
        } else {
          writer.registerTimeseries(tablet.getDeviceId(), tablet.getSchemas().get(0));
        }
        writer.writeTree(tablet);
      }
    }
  }
}
