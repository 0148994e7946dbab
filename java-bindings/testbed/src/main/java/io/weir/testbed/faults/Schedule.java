package io.weir.testbed.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The episodes that a seed stands for. A shorter run is the beginning of a longer one.
 *
 * @param only the faults to take in turn; if there are none, the seed deals each hundred by their
 *     shares
 */
public record Schedule(long seed, long faults, List<Fault> only) {
  static final int REGIONS = 4;

  private static final int MOST_STEPS = 3;

  /** The episodes, one a line. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    episodes().forEachRemaining(episode -> lines.add(episode.toString()));
    return lines;
  }

  Iterator<Episode> episodes() {
    return new Draw();
  }

  private final class Draw implements Iterator<Episode> {
    private final SplittableRandom random = new SplittableRandom(seed);
    private final List<Fault> deck = new ArrayList<>();
    private long drawn;

    @Override
    public boolean hasNext() {
      return drawn < faults;
    }

    @Override
    public Episode next() {
      int region = random.nextInt(REGIONS);
      boolean backlog = usually();
      boolean writesAfter = usually();
      // Single faults have scenarios of their own, so most episodes combine two or three.
      int length = usually() ? random.nextInt(2, MOST_STEPS + 1) : 1;
      List<Episode.Step> steps = new ArrayList<>();
      while (steps.size() < length && hasNext()) {
        Fault fault = only.isEmpty() ? deal() : only.get((int) (drawn % only.size()));
        steps.add(new Episode.Step(usually(), fault));
        drawn++;
        // With one node down, a further fault would leave no quorum.
        if (fault == Fault.LEADER_DIES) {
          break;
        }
      }
      return new Episode(region, backlog, List.copyOf(steps), writesAfter);
    }

    private Fault deal() {
      if (deck.isEmpty()) {
        for (Fault fault : Fault.values()) {
          deck.addAll(Collections.nCopies(fault.share, fault));
        }
      }
      return deck.remove(random.nextInt(deck.size()));
    }

    private boolean usually() {
      return random.nextInt(4) > 0;
    }
  }
}
