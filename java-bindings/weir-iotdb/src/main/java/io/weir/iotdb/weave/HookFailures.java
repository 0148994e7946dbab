package io.weir.iotdb.weave;

import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** What the agent's code has thrown inside the host's methods, which went on without it. */
public final class HookFailures {

  /** The failures at one place. */
  public static final class Failure {
    private final String place;
    private final String firstCause;
    private final long count;

    Failure(String place, String firstCause, long count) {
      this.place = place;
      this.firstCause = firstCause;
      this.count = count;
    }

    /** The agent's hook and the host's method. */
    public String place() {
      return place;
    }

    public String firstCause() {
      return firstCause;
    }

    public long count() {
      return count;
    }
  }

  private final Map<String, Failure> byPlace = new ConcurrentSkipListMap<>();

  /** From now on woven code tells this one. */
  public void install() {
    Wired.put(this);
  }

  public List<Failure> all() {
    return new ArrayList<>(byPlace.values());
  }

  /** Forgets the failures so far, and returns them. The next at each place is logged again. */
  public List<Failure> acknowledge() {
    List<Failure> seen = all();
    seen.forEach(failure -> byPlace.remove(failure.place));
    return seen;
  }

  public void add(Throwable cause, String place) {
    Failure first = new Failure(place, cause.toString(), 1);
    if (byPlace.merge(place, first, HookFailures::again).count == 1) {
      Log.error(
          place
              + " failed, and IoTDB went on without it. Further failures there are only counted,"
              + " in `status`. Please report this log.",
          cause);
    }
  }

  /** Called by woven code. It never throws. */
  public static void caught(Throwable cause, String place) {
    try {
      Wired.get(HookFailures.class).add(cause, place);
    } catch (Throwable outOfMemoryOrStack) {
      // Nothing more can be done, and the host must not see it.
      return;
    }
  }

  /** Called by woven code where the host turns an exception into an error for its client. */
  public static void caughtUnlessRefusal(Throwable cause, String place) {
    if (cause instanceof Refusal) {
      throw (Refusal) cause;
    }
    caught(cause, place);
  }

  private static Failure again(Failure earlier, Failure later) {
    return new Failure(earlier.place, earlier.firstCause, earlier.count + 1);
  }
}
