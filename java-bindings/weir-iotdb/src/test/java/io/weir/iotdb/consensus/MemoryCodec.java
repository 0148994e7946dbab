package io.weir.iotdb.consensus;

import io.weir.iotdb.consensus.MemoryQueue.Event;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The codec of a {@link MemoryQueue}. A row's bytes begin with its number. */
final class MemoryCodec implements Codec {
  private final MemoryQueue queue;

  volatile boolean broken;

  /** It travels with the rows, so a message tells which generation they were taken in. */
  private static final class Generation implements Rows.Heading {
    final long number;

    Generation(long number) {
      this.number = number;
    }

    @Override
    public int messageBytes() {
      return Delivery.HEADING_BYTES;
    }
  }

  MemoryCodec(MemoryQueue queue) {
    this.queue = queue;
  }

  @Override
  public Kind kindOf(Object event) {
    if (event instanceof Event) {
      return ((Event) event).isWatermark ? Kind.WATERMARK : Kind.ROWS;
    }
    return Kind.ERROR;
  }

  @Override
  public int writerOf(Object event) {
    return 1;
  }

  @Override
  public long bytesOf(Object event) {
    return (long) Delivery.HEADING_BYTES + sizeOf(((Event) event).rows);
  }

  private static int sizeOf(List<Row> rows) {
    return rows.stream().mapToInt(row -> row.bytes).sum();
  }

  @Override
  public List<Rows> cut(List<Object> events, boolean byDevice, long mostBytes) {
    if (broken) {
      throw new IllegalArgumentException("an unknown type of column");
    }
    Map<String, List<Row>> rowsByDevice = new LinkedHashMap<>();
    for (Object event : events) {
      for (Row row : ((Event) event).rows) {
        rowsByDevice
            .computeIfAbsent(byDevice ? row.device : null, any -> new ArrayList<>())
            .add(row);
      }
    }
    Event first = (Event) events.get(0);
    Generation heading = new Generation(first.generation);
    List<Rows> parts = new ArrayList<>();
    rowsByDevice.forEach(
        (device, rows) -> {
          for (List<Row> part : split(rows, mostBytes, Integer.MAX_VALUE)) {
            parts.add(encode(heading, device, part.get(0).write - first.write, part));
          }
        });
    return parts;
  }

  @Override
  public List<Rows> cutFurther(Rows rows, long mostBytes, int mostRows) {
    List<Rows> parts = new ArrayList<>();
    for (List<Row> part : split(decode(rows), mostBytes, mostRows)) {
      parts.add(encode(rows.heading, rows.device, rows.firstEvent, part));
    }
    return parts;
  }

  private static List<List<Row>> split(List<Row> rows, long mostBytes, int mostRows) {
    List<List<Row>> parts = new ArrayList<>();
    long room = 0;
    for (Row row : rows) {
      if (row.bytes > room || parts.get(parts.size() - 1).size() == mostRows) {
        parts.add(new ArrayList<>());
        room = mostBytes - Delivery.HEADING_BYTES;
      }
      parts.get(parts.size() - 1).add(row);
      room -= row.bytes;
    }
    return parts;
  }

  private static Rows encode(Rows.Heading heading, String device, int firstEvent, List<Row> rows) {
    ByteBuffer bytes = ByteBuffer.allocate(sizeOf(rows));
    rows.forEach(row -> bytes.putInt(row.number).put(new byte[row.bytes - Integer.BYTES]));
    int writes = (int) rows.stream().mapToInt(row -> row.write).distinct().count();
    return new Rows(heading, device, firstEvent, rows.size(), writes, 1, bytes.array());
  }

  private List<Row> decode(Rows part) {
    List<Row> rows = new ArrayList<>();
    for (int at = 0; at < part.bytes.length; at += rows.get(rows.size() - 1).bytes) {
      rows.add(queue.rows.get(ByteBuffer.wrap(part.bytes).getInt(at)));
    }
    return rows;
  }

  @Override
  public Object message(long id, List<Rows> parts, Object delivered) {
    List<Row> rows = new ArrayList<>();
    parts.forEach(part -> rows.addAll(decode(part)));
    long generation = ((Generation) parts.get(0).heading).number;
    return new Delivery(
        queue, generation, id, rows, delivered == null ? 0 : ((Event) delivered).write + 1);
  }

  @Override
  public Object copyOf(Object watermark) {
    Event event = (Event) watermark;
    return new Delivery(queue, event.generation, 0, event.rows, event.write);
  }
}
