package io.weir.iotdb.store;

import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Whether this DataNode cannot write pages to its {@code spill-dir}. */
public final class SpillFault {
  /** Each poll tries again, so a fault that is this old holds up no consumer any more. */
  static final long LASTS_MS = TimeUnit.MINUTES.toMillis(1);

  private final Clock clock;
  private String message;
  private long raisedMs;

  /** A page was read, and there is no place for it. That is logged already. */
  public static final class NotKept extends IOException {
    private static final long serialVersionUID = 1L;

    private NotKept(String message, IOException cause) {
      super(message, cause);
    }
  }

  SpillFault(Clock clock) {
    this.clock = clock;
  }

  /** Logs only the first in a row. */
  synchronized IOException raise(Path folder, IOException cause) {
    boolean isFirst = !current().isPresent();
    raisedMs = clock.monotonicMs();
    message =
        "pages cannot be written to spill-dir "
            + Log.quote(folder.toString())
            + " ("
            + Log.quote(cause.toString())
            + "), so events wait. Free space there, or raise replay-memory-mb";
    if (isFirst) {
      Log.error(message);
    }
    return new NotKept(message, cause);
  }

  synchronized void clear() {
    message = null;
  }

  synchronized Optional<String> current() {
    return Optional.ofNullable(message).filter(any -> clock.monotonicMs() - raisedMs < LASTS_MS);
  }
}
