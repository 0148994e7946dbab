package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;

/**
 * What backfill has delivered, kept in a {@link Progress} as the positions of writers that do not
 * exist. IoTDB stores and spreads them as it does any writer's, so they outlast restarts, changes
 * of leader and migrations.
 */
public final class Marks {
  /** The writer of the events that backfill makes. */
  public static final int EVENTS = Progress.SEEKS - 1;

  /** Its time is the last request for history that has been answered. */
  public static final int HISTORY = Progress.SEEKS - 2;

  /** It has no position. While it owes something, no entry's commit moves the progress. */
  public static final int SNAPSHOT = Progress.SEEKS - 3;

  /** One for each node, beyond the ids of the stand-ins for crashed files. */
  private static final int FIRST_ARRIVALS = 1 << 17;

  private Marks() {}

  /** Whether no WAL entry is ever read under that writer's name. */
  public static boolean isMark(int writer) {
    return (writer >= SNAPSHOT && writer <= Progress.SEEKS) || writer >= FIRST_ARRIVALS;
  }

  /** Real writers' ids fit a signed short. */
  public static boolean isNode(int writer) {
    return writer <= Short.MAX_VALUE;
  }

  /**
   * The writer whose number says up to which of that node's {@linkplain Stamp#arrivals arrivals}
   * all is delivered. Positions are merged by their time, so a later time can set the number back.
   */
  public static int arrivals(int node) {
    return FIRST_ARRIVALS + node;
  }

  public static boolean hasAnswered(Progress progress, long historyRequest) {
    return historyRequest <= progress.of(HISTORY).timeMs;
  }

  public static Progress answered(Progress progress, long historyRequest) {
    return progress.reaching(HISTORY, answer(historyRequest));
  }

  /** The position of {@link #HISTORY} once that request is answered. */
  public static Position answer(long historyRequest) {
    return new Position(historyRequest, 0);
  }

  /** The time of the last event that is committed, and at least 1: the host takes 0 for none. */
  public static long lastEventMs(Progress progress) {
    return progress.byWriter().entrySet().stream()
        .filter(writer -> isNode(writer.getKey()) || writer.getKey() == EVENTS)
        .mapToLong(writer -> writer.getValue().timeMs)
        .reduce(1, Math::max);
  }

  /** That mark at another number, in a position that prevails over its present one. */
  public static Position moved(Progress progress, int mark, long number, long nowMs) {
    return new Position(Math.max(nowMs, progress.of(mark).timeMs + 1), number);
  }

  /** That writer at a higher number, in a position that any later move prevails over. */
  public static Position raised(Progress progress, int writer, long number) {
    Position old = progress.of(writer);
    return new Position(Math.max(1, old.timeMs), Math.max(old.number, number));
  }
}
