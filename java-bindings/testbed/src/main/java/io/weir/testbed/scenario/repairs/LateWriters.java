package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Hold;
import java.time.Duration;

/**
 * Decides the race between the two messages by which the ConfigNode announces a leader. The one
 * that names the live writers is stamped first and arrives last, so the host ignores it and waits
 * for the old leader. That is a common order, since it goes through a procedure.
 */
final class LateWriters {
  private static final Duration ROUTES = Duration.ofSeconds(2);
  private static final Duration WRITERS = ROUTES.multipliedBy(2);

  private LateWriters() {}

  /** Returns when the successor has heard of the change, which must make it the leader. */
  static void during(Bench bench, Node successor, Runnable change) {
    Hold writers = Hold.at(bench, successor, Delay.WRITERS_ARRIVE, WRITERS);
    announce(bench, writers, change);
    writers.lift();
  }

  /** Likewise, but the successor has only the routes until the caller lifts the hold. */
  static Hold untilLifted(Bench bench, Node successor, Runnable change) {
    Hold writers = Hold.at(bench, successor, Delay.WRITERS_ARRIVE);
    announce(bench, writers, change);
    return writers;
  }

  private static void announce(Bench bench, Hold writers, Runnable change) {
    Hold routes = Hold.at(bench, bench.cluster().configNode(), Delay.SENDING_ROUTES, ROUTES);
    change.run();
    routes.awaitReached();
    writers.awaitReached();
    Wait.sleep(WRITERS);
    routes.lift();
  }
}
