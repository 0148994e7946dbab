package io.weir.iotdb.pipe;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** This DataNode cannot write pages to its {@code spill-dir}. */
public final class SpillFault {

  /** Each poll tries again, so a fault that is this old holds up no consumer any more. */
  private static final long LASTS_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static volatile SpillFault latest;

  private final String message;
  private final long atNanos = System.nanoTime();

  /** A page was read, and there is no place for it. That is logged already. */
  static final class NotKept extends IOException {
    private static final long serialVersionUID = 1L;

    private NotKept(String message, IOException cause) {
      super(message, cause);
    }
  }

  private SpillFault(Path folder, IOException cause) {
    message =
        "pages cannot be written to spill-dir "
            + Log.quote(folder.toString())
            + " ("
            + Log.quote(cause.toString())
            + "), so pipe events wait. Free space there, or raise replay-memory-mb";
  }

  /** Logs only the first in a row. */
  static IOException raise(Path folder, IOException cause) {
    SpillFault fault = new SpillFault(folder, cause);
    if (!current().isPresent()) {
      Log.error(fault.message);
    }
    latest = fault;
    return new NotKept(fault.message, cause);
  }

  static void clear() {
    latest = null;
  }

  public static Optional<String> current() {
    return Optional.ofNullable(latest)
        .filter(fault -> System.nanoTime() - fault.atNanos < LASTS_NANOS)
        .map(fault -> fault.message);
  }
}
