package io.weir.iotdb.host.losses;

import io.weir.iotdb.host.common.HostStart;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import org.apache.iotdb.db.conf.IoTDBDescriptor;

/** Keeps the counts of losses in the DataNode's system folder. It changes no class. */
public final class LossRecord extends Part {
  private static final long PERIOD_MS = 1000;

  private final LossBook book;
  private final HostStart start;

  public LossRecord(LossBook book, HostStart start) {
    super("loss-record");
    this.book = book;
    this.start = start;
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(SystemFolder.class);
    weave.prepare(
        () -> {
          book.keepIn(
              () ->
                  start.isOver()
                      ? Optional.of(SystemFolder.path().resolve("weir").resolve("losses"))
                      : Optional.empty());
          Chore.start(
              "weir-losses",
              PERIOD_MS,
              "the counts of losses are not stored while this lasts",
              book::catchUp);
        });
  }

  static final class SystemFolder {
    private SystemFolder() {}

    static Path path() {
      return Paths.get(IoTDBDescriptor.getInstance().getConfig().getSystemDir()).toAbsolutePath();
    }
  }
}
