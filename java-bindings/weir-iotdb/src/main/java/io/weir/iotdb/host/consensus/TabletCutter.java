package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Rows;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.tsfile.utils.PublicBAOS;
import org.apache.tsfile.write.record.Tablet;

/** Packs excerpts into serialized parts of a bounded size. */
final class TabletCutter {
  /**
   * A device's part takes whole excerpts until it has so many rows. Smaller parts cost more, and
   * larger ones leave a slow consumer with more than its share.
   */
  static final int ENOUGH_ROWS = 32;

  private final List<Rows> parts = new ArrayList<>();
  private final long mostBytes;
  private final int mostRows;
  private final int mostEntries;

  TabletCutter(long mostBytes, int mostRows, int mostEntries) {
    this.mostBytes = mostBytes;
    this.mostRows = mostRows;
    this.mostEntries = mostEntries;
  }

  List<Rows> parts() {
    return parts;
  }

  /** The device is null for rows of any, which stay together as far as they can. */
  void add(String device, List<Excerpt> excerpts) throws IOException {
    int from = 0;
    int rows = 0;
    for (int next = 1; next <= excerpts.size(); next++) {
      rows += excerpts.get(next - 1).count();
      if (next == excerpts.size()
          || (device != null && rows >= ENOUGH_ROWS)
          || !excerpts.get(next).heading.equals(excerpts.get(from).heading)) {
        pack(device, excerpts.subList(from, next));
        from = next;
        rows = 0;
      }
    }
  }

  void pack(String device, List<Excerpt> excerpts) throws IOException {
    Excerpt first = excerpts.get(0);
    int rows = Excerpt.countOf(excerpts);
    List<Tablet> tablets = Excerpt.toTablets(excerpts);
    long bytes = 0;
    for (Tablet tablet : tablets) {
      bytes += tablet.serializedSize();
    }
    long room = Math.max(1, mostBytes - first.heading.messageBytes());
    if (rows > 1 && (rows > mostRows || bytes > room)) {
      long fitting = bytes > room ? Math.max(1, rows * room / bytes) : rows;
      for (List<Excerpt> part : Excerpt.split(excerpts, (int) Math.min(mostRows, fitting))) {
        pack(device, part);
      }
    } else {
      int entries = Math.min(mostEntries, excerpts.size());
      byte[] serialized = serialize(tablets, Math.toIntExact(bytes));
      parts.add(
          new Rows(first.heading, device, first.event, rows, entries, tablets.size(), serialized));
    }
  }

  private static byte[] serialize(List<Tablet> tablets, int bytes) throws IOException {
    PublicBAOS buffer = new PublicBAOS(bytes);
    DataOutputStream stream = new DataOutputStream(buffer);
    for (Tablet tablet : tablets) {
      tablet.serialize(stream);
    }
    return buffer.toByteArray();
  }
}
