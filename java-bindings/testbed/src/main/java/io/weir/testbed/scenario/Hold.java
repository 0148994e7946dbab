package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import java.time.Duration;

/** A {@link Delay} in one node. It ends with the scenario at the latest. */
public record Hold(Node node, Delay place) {
  /** Longer than a node takes to start on a busy machine. */
  private static final Duration LIMIT = Duration.ofMinutes(3);

  /** Threads wait there until it is lifted. */
  public static Hold at(Bench bench, Node node, Delay place) {
    return at(bench, node, place, LIMIT);
  }

  public static Hold at(Bench bench, Node node, Delay place, Duration length) {
    Hold hold = new Hold(node, place);
    place.set(node.folder(), length);
    bench.atEnd(hold::lift);
    return hold;
  }

  /** Only notes that a thread has come by. */
  public static Hold watch(Bench bench, Node node, Delay place) {
    return at(bench, node, place, Duration.ZERO);
  }

  /** A scenario whose order of events did not come about must not pass. */
  public void awaitReached() {
    if (!Wait.until(LIMIT, () -> place.isReached(node.folder()))) {
      throw new IllegalStateException(node + " never came to " + place);
    }
  }

  public void lift() {
    place.lift(node.folder());
  }
}
