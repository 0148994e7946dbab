package io.weir.testbed.launcher;

import io.weir.testbed.launcher.MethodPatch.Point;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.atomic.LongAdder;

/** Counts how often a DataNode does something. A count holds on a busy machine; a time does not. */
public enum Tally {
  /** A round of the task that prefetches for a pipe topic. */
  PIPE_ROUNDS("db/subscription/task/subtask/SubscriptionSinkSubtask", "executeOnce", Point.ENTRY),
  /** A round of a consensus queue that leaves rows in an open batch, and asks how long for. */
  LINGERING_ROUNDS(
      "db/subscription/broker/consensus/ConsensusPrefetchingQueue",
      "computeIdleRoundResult",
      Point.afterCallOf("getSubscriptionConsensusBatchMaxDelayInMs")),
  /** An idle Region tries to tell a peer the time. */
  IDLE_CALLS(
      "consensus/iot/IoTConsensusServerImpl", "syncIdleWriterSafeTimeBarrierToPeer", Point.ENTRY);

  private static final Hatch HATCH = new Hatch("tally");

  @SuppressWarnings("ImmutableEnumChecker") // It holds only constants.
  private final MethodPatch patch;

  @SuppressWarnings("ImmutableEnumChecker") // There is one count in each node.
  private final LongAdder count = new LongAdder();

  Tally(String owner, String method, Point point) {
    patch = MethodPatch.reporting(owner, method, point, Tally.class, name());
  }

  static void install(Instrumentation instrumentation) throws IOException {
    for (Tally tally : values()) {
      instrumentation.addTransformer(tally.patch, true);
    }
    HATCH.open(Tally::counts);
  }

  /** The count in the node of that folder while that runs. */
  public long during(Path nodeFolder, Runnable meanwhile) {
    long before = read(nodeFolder);
    meanwhile.run();
    return read(nodeFolder) - before;
  }

  /** Called by the patched host. */
  public static void reached(String name) {
    valueOf(name).count.increment();
  }

  private long read(Path nodeFolder) {
    return Long.parseLong(HATCH.call(nodeFolder).getProperty(name()));
  }

  private static Properties counts() {
    Properties counts = new Properties();
    for (Tally tally : values()) {
      counts.setProperty(tally.name(), tally.count.toString());
    }
    return counts;
  }
}
