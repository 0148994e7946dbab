package io.weir.testbed.faults;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/** The episodes that a seed stands for. A shorter run is the beginning of a longer one. */
final class Schedule implements Iterator<Episode> {
  static final int REGIONS = 3;
  private static final int MOST_STEPS = 3;
  private static final List<Fault> FAULTS = List.of(Fault.values());

  private final SplittableRandom random;
  private long faultsLeft;

  Schedule(long seed, long faults) {
    this.random = new SplittableRandom(seed);
    this.faultsLeft = faults;
  }

  @Override
  public boolean hasNext() {
    return faultsLeft > 0;
  }

  @Override
  public Episode next() {
    int region = random.nextInt(REGIONS);
    boolean backlog = usually();
    boolean writesAfter = usually();
    // Single faults have scenarios of their own, so most episodes combine two or three.
    int length = usually() ? random.nextInt(2, MOST_STEPS + 1) : 1;
    List<Episode.Step> steps = new ArrayList<>();
    while (steps.size() < length && faultsLeft > 0) {
      Fault fault = FAULTS.get(random.nextInt(FAULTS.size()));
      steps.add(new Episode.Step(usually(), fault));
      faultsLeft--;
      // With one node down, a further fault would leave no quorum.
      if (fault == Fault.LEADER_DIES) {
        break;
      }
    }
    return new Episode(region, backlog, List.copyOf(steps), writesAfter);
  }

  private boolean usually() {
    return random.nextInt(4) > 0;
  }
}
