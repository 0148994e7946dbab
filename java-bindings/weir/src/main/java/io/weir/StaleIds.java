package io.weir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** For work that takes several calls, between which another thread may end an id. */
final class StaleIds {
  /** A leave or a topic's removal can end an id between its look-up and its use. */
  static final int TRIES = 8;

  private StaleIds() {}

  /** Reads each id, leaving out those that have ended since they were listed. */
  static <T> List<T> each(long[] ids, LongFunction<T> read) {
    List<T> results = new ArrayList<>(ids.length);
    for (long id : ids) {
      unlessGone(() -> results.add(read.apply(id)));
    }
    return results;
  }

  /** Returns false if the call's subject was gone, which leaves nothing to do. */
  static boolean unlessGone(Runnable call) {
    try {
      call.run();
      return true;
    } catch (UnknownIdException gone) {
      return false;
    }
  }

  /** For a call that looks its ids up by name, and so gets new ones when it is made again. */
  static <T> T retrying(Supplier<T> call) {
    for (int tries = 1; ; tries++) {
      try {
        return call.get();
      } catch (UnknownIdException stale) {
        if (tries == TRIES) {
          throw stale;
        }
      }
    }
  }
}
