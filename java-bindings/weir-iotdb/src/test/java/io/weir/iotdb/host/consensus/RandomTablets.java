package io.weir.iotdb.host.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Array;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.utils.BitMap;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/**
 * Writes of a few devices, whose columns change now and then. Times rise within a write, but a
 * write may go back before an earlier one.
 */
final class RandomTablets {
  private static final List<String> TAGS = Arrays.asList("site", "unit");
  private static final String ATTRIBUTE = "colour";

  /** The column that makes each row differ from all others. */
  private static final String SERIAL = "serial";

  private final Random random;
  private final boolean isOfTables;
  private List<IMeasurementSchema> schemas;
  private long serial;
  private long time;

  RandomTablets(Random random, boolean isOfTables) {
    this.random = random;
    this.isOfTables = isOfTables;
    this.schemas = newSchemas();
  }

  private List<IMeasurementSchema> newSchemas() {
    List<IMeasurementSchema> columns = new ArrayList<>();
    for (TSDataType type :
        EnumSet.complementOf(EnumSet.of(TSDataType.VECTOR, TSDataType.UNKNOWN))) {
      columns.add(new MeasurementSchema("of_" + type, type));
    }
    if (isOfTables) {
      TAGS.forEach(tag -> columns.add(new MeasurementSchema(tag, TSDataType.STRING)));
      columns.add(new MeasurementSchema(ATTRIBUTE, TSDataType.STRING));
    }
    columns.removeIf(column -> random.nextInt(4) == 0);
    columns.add(new MeasurementSchema(SERIAL, TSDataType.INT64));
    Collections.shuffle(columns, random);
    return columns;
  }

  List<Tablet> next(int count) {
    List<Tablet> tablets = new ArrayList<>();
    while (tablets.size() < count) {
      schemas = random.nextInt(5) == 0 ? newSchemas() : schemas;
      time -= random.nextInt(4) == 0 ? random.nextInt(50) : 0;
      tablets.add(tablet(random.nextInt(10) == 0 ? 100 : 1 + random.nextInt(12)));
    }
    return tablets;
  }

  private Tablet tablet(int rows) {
    long[] times = new long[rows];
    Arrays.setAll(times, row -> time += random.nextInt(3));
    Object[] values = new Object[schemas.size()];
    BitMap[] nulls = new BitMap[schemas.size()];
    for (int column = 0; column < values.length; column++) {
      IMeasurementSchema schema = schemas.get(column);
      boolean isSerial = schema.getMeasurementName().equals(SERIAL);
      if (isSerial || random.nextInt(40) > 0) {
        nulls[column] = isSerial || random.nextBoolean() ? null : new BitMap(rows);
        values[column] = column(schema, rows, nulls[column]);
      }
    }
    boolean hasNulls = Arrays.stream(nulls).anyMatch(bits -> bits != null);
    BitMap[] bitMaps = hasNulls ? nulls : null;
    if (!isOfTables) {
      return new Tablet("root.db.d" + random.nextInt(3), schemas, times, values, bitMaps, rows);
    }
    String table = random.nextInt(5) == 0 ? "pumps" : "meters";
    List<ColumnCategory> categories =
        schemas.stream().map(RandomTablets::categoryOf).collect(Collectors.toList());
    return new Tablet(table, schemas, categories, times, values, bitMaps, rows);
  }

  private static ColumnCategory categoryOf(IMeasurementSchema schema) {
    String name = schema.getMeasurementName();
    if (TAGS.contains(name)) {
      return ColumnCategory.TAG;
    }
    return name.equals(ATTRIBUTE) ? ColumnCategory.ATTRIBUTE : ColumnCategory.FIELD;
  }

  /** Under a null there may be any value, or none. */
  private Object column(IMeasurementSchema schema, int rows, BitMap nulls) {
    Object column = Array.newInstance(classOf(schema.getType()), rows);
    for (int row = 0; row < rows; row++) {
      boolean isNull = nulls != null && random.nextInt(3) == 0;
      if (isNull) {
        nulls.mark(row);
      }
      if (!isNull || random.nextBoolean()) {
        Array.set(column, row, value(schema));
      }
    }
    return column;
  }

  private static Class<?> classOf(TSDataType type) {
    switch (type) {
      case BOOLEAN:
        return boolean.class;
      case INT32:
        return int.class;
      case INT64:
      case TIMESTAMP:
        return long.class;
      case FLOAT:
        return float.class;
      case DOUBLE:
        return double.class;
      case DATE:
        return LocalDate.class;
      default:
        return Binary.class;
    }
  }

  private Object value(IMeasurementSchema schema) {
    Class<?> type = classOf(schema.getType());
    if (schema.getMeasurementName().equals(SERIAL)) {
      return serial++;
    } else if (categoryOf(schema) != ColumnCategory.FIELD) {
      return new Binary(Arrays.asList("", "Zürich").get(random.nextInt(2)), UTF_8);
    } else if (type == boolean.class) {
      return random.nextBoolean();
    } else if (type == LocalDate.class) {
      return LocalDate.ofEpochDay(random.nextInt(30_000));
    } else if (type.isPrimitive()) {
      // It is widened to the column's type.
      return random.nextInt();
    }
    byte[] bytes = new byte[random.nextInt(100) == 0 ? 2000 : random.nextInt(10)];
    random.nextBytes(bytes);
    return new Binary(bytes);
  }
}
