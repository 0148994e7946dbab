package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.Stamps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Completes the progress at which a new subscription or a seek starts. IoTDB takes it from the WAL
 * or the client alone, and all that it leaves out would be owed.
 */
final class Starts {
  /** The reason that IoTDB gives for {@code seekToEnd}. */
  private static final String TO_END = "end";

  private Starts() {}

  /** The end of the WAL, and of the files that are older than all of it or were never in it. */
  static Progress atEnd(HostQueue queue, Progress ofWal) {
    List<TsFileResource> files = Stamps.files(queue.region());
    // An open file may have writes that came after the WAL was looked at.
    files.removeIf(file -> !file.isClosed());
    Stamp stamp = RegionFiles.stampOf(files);
    Progress present = queue.committed();
    Map<Integer, Position> all = new HashMap<>(ofWal.byWriter());
    stamp.entries.forEach(
        (node, number) -> all.putIfAbsent(node, Marks.raised(present, node, number)));
    stamp.arrivals.forEach(
        (node, number) ->
            all.put(Marks.arrivals(node), Marks.raised(present, Marks.arrivals(node), number)));
    return queue.unusedNumbers().excludedFrom(new Progress(all));
  }

  static Progress atSeek(Filler filler, Progress target, String reason) {
    HostQueue queue = filler.queue();
    WalContents wal = filler.log().whole().orElse(filler.log().contents);
    Progress completed = wal.completed(target, queue.committed());
    return reason.equals(TO_END)
        ? queue.historyAsked().map(asked -> Marks.answered(completed, asked.id())).orElse(completed)
        : completed;
  }
}
