package io.weir.iotdb.host.backfill;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iotdb.db.storageengine.dataregion.read.control.FileReaderManager;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.file.metadata.TimeseriesMetadata;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** A device's columns in some files, as far as a topic selects them. */
final class Device {
  /** An aligned device has a column of times, under this name. */
  private static final String TIMES = "";

  final IDeviceID id;
  final List<IMeasurementSchema> fields;

  /** A table's tag columns, whose values are the segments of the id. */
  final List<String> tags = new ArrayList<>();

  final boolean aligned;

  /** Where files differ, as after a series was deleted and made again, the newest one counts. */
  Device(IDeviceID id, List<TsFileResource> lockedFiles, Selection selection) throws IOException {
    this.id = id;
    List<TsFileResource> newestFirst = new ArrayList<>(lockedFiles);
    newestFirst.sort(TsFileResource::compareFileCreationOrderByDesc);
    Map<String, IMeasurementSchema> byName = new TreeMap<>();
    Boolean hasTimes = null;
    for (TsFileResource file : newestFirst) {
      TsFileSequenceReader reader =
          FileReaderManager.getInstance().get(file.getTsFilePath(), file.getTsFileID(), true);
      Map<String, TimeseriesMetadata> columns = reader.readDeviceMetadata(id);
      if (columns.isEmpty()) {
        continue;
      }
      hasTimes = hasTimes != null ? hasTimes : columns.containsKey(TIMES);
      columns.forEach(
          (name, column) -> {
            if (!name.equals(TIMES) && selection.takes(id, name)) {
              byName.putIfAbsent(name, new MeasurementSchema(name, column.getTsDataType()));
            }
          });
      if (selection.isOfTables()) {
        addTags(reader.getTableSchemaMap().get(id.getTableName()));
      }
    }
    this.fields = new ArrayList<>(byName.values());
    this.aligned = Boolean.TRUE.equals(hasTimes);
  }

  /** Tags are only ever added, and at the end. */
  private void addTags(TableSchema table) {
    for (int i = 0; i < table.getColumnSchemas().size(); i++) {
      String name = table.getColumnSchemas().get(i).getMeasurementName();
      if (table.getColumnTypes().get(i) == ColumnCategory.TAG && !tags.contains(name)) {
        tags.add(name);
      }
    }
  }

  /** Null if the device has none. */
  String tagValue(int tag) {
    return tag + 1 < id.segmentNum() ? (String) id.segment(tag + 1) : null;
  }
}
