package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Setup;

/** One piece of work for a real cluster. It is the same work with and without Weir. */
public interface Scenario {
  /** The work, in a few words. */
  String work();

  default Setup setup() {
    return Setup.PLAIN;
  }

  /** Does the work, and records each measurement beside what Weir promises for it. */
  void run(Bench bench, Findings findings);
}
