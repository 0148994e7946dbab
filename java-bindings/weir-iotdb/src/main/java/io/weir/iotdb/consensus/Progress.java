package io.weir.iotdb.consensus;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * How far a group has committed a Region: a position for each node that has written to it.
 *
 * <p>Wherever IoTDB keeps or sends a progress, it merges by taking each writer's furthest position.
 * A seek back would not survive that. So such seeks are counted, in the position of a writer that
 * does not exist, and only progresses with the same count are merged.
 */
public final class Progress {
  /** The writer whose time is the count of seeks. Real writers' ids fit a signed short. */
  public static final int SEEKS = (1 << 16) - 1;

  public static final Progress NONE = new Progress(Collections.emptyMap());

  private static final Position BEFORE_ALL = new Position(0, 0);

  private final Map<Integer, Position> byWriter;

  /** A writer's entry: when it was written, and its number. */
  public static final class Position {
    public final long timeMs;
    public final long number;

    public Position(long timeMs, long number) {
      this.timeMs = timeMs;
      this.number = number;
    }

    public static Position later(Position one, Position other) {
      return other.isAfter(one) ? other : one;
    }

    boolean isAfter(Position other) {
      return other == null
          || timeMs > other.timeMs
          || (timeMs == other.timeMs && number > other.number);
    }
  }

  public Progress(Map<Integer, Position> byWriter) {
    this.byWriter = Collections.unmodifiableMap(new HashMap<>(byWriter));
  }

  /** The progress of which nothing is known but that count. It owes all that the Region has. */
  public static Progress unknownAfter(long seeks) {
    return NONE.withSeeks(seeks);
  }

  public Map<Integer, Position> byWriter() {
    return byWriter;
  }

  /** The same with that writer at that position, unless it is further already. */
  public Progress reaching(int writer, Position position) {
    Map<Integer, Position> all = new HashMap<>(byWriter);
    all.merge(writer, position, Position::later);
    return new Progress(all);
  }

  public Progress reaching(Progress other) {
    Map<Integer, Position> all = new HashMap<>(byWriter);
    other.byWriter.forEach((writer, position) -> all.merge(writer, position, Position::later));
    return new Progress(all);
  }

  /** That writer's position; one before all entries if it has none. */
  public Position of(int writer) {
    return byWriter.getOrDefault(writer, BEFORE_ALL);
  }

  /** Whether it has reached each position of the other. */
  public boolean covers(Progress other) {
    return other.byWriter.entrySet().stream()
        .noneMatch(writer -> writer.getValue().isAfter(byWriter.get(writer.getKey())));
  }

  public long seeks() {
    return byWriter.containsKey(SEEKS) ? byWriter.get(SEEKS).timeMs : 0;
  }

  private Progress withSeeks(long seeks) {
    Map<Integer, Position> all = new HashMap<>(byWriter);
    all.remove(SEEKS);
    if (seeks > 0) {
      all.put(SEEKS, new Position(seeks, 0));
    }
    return new Progress(all);
  }

  /**
   * Where a seek to the target leaves this node. Each replica is sought on its own. A leader counts
   * to the next even number and a follower to the next odd one, so that the leader's word prevails.
   */
  public Progress soughtTo(Progress target, boolean leads) {
    boolean goesBack = !target.covers(withSeeks(0));
    long next = seeks() + 1;
    return target.withSeeks(!goesBack ? seeks() : isLeaders(next) == leads ? next : next + 1);
  }

  private static boolean isLeaders(long seeks) {
    return seeks % 2 == 0;
  }

  /** Whether a follower drops its positions when its leader names that count. */
  public boolean yieldsTo(long leadersSeeks) {
    return leadersSeeks > seeks() || (leadersSeeks < seeks() && !isLeaders(seeks()));
  }

  /**
   * Where a node with this progress goes on, given the ConfigNode's. After a seek back, that one's
   * positions are from before it.
   */
  public Progress resumedWith(Progress collected) {
    if (collected.seeks() > seeks()) {
      return unknownAfter(collected.seeks());
    }
    return seeks() == 0 ? reaching(collected) : this;
  }
}
