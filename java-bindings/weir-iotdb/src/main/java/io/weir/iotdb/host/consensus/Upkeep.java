package io.weir.iotdb.host.consensus;

import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Weave;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** What repairs do to each consensus queue about once a second, on one thread that may wait. */
public final class Upkeep {
  /**
   * One repair's share. Not for a lambda, which would load the queue's class before it is woven.
   */
  public interface Step {
    void tend(ConsensusPrefetchingQueue queue);
  }

  private final List<Step> steps = new CopyOnWriteArrayList<>();

  /** Has the step run if the part is applied. */
  public void add(Weave weave, Step step) {
    weave.uses(step.getClass());
    weave.prepare(() -> steps.add(step));
  }

  void tend(ConsensusPrefetchingQueue queue) {
    Chore.forEach(steps, step -> step.tend(queue));
  }

  void stop() {
    steps.clear();
  }
}
