package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;

/**
 * Keeps a poll from failing over a line of the log.
 *
 * <p>The host spaces its warnings by a random multiple of its number of queues, and throws if that
 * is 0. A poll meets this when the node's last queue closes under it, as at a snapshot's end.
 */
public final class LogInterval extends Repair {
  private static final String STATUS = Names.SUBSCRIPTION + "resource.log.SubscriptionLogStatus";
  private static final String SCHEDULE = "schedule";
  private static final String COUNT = "getPrefetchingQueueCount";

  public LogInterval() {
    super("log-interval", PipeBroker.NAME);
  }

  /** Later releases bound the count, in the lambda that draws the multiple. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.calls(STATUS, SCHEDULE, COUNT) && !host.calls(STATUS, "lambda$schedule$0", "max");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(STATUS).filterCall(SCHEDULE, 2, COUNT, LogInterval.class, "atLeastOne");
  }

  public static int atLeastOne(int queues, Object status) {
    return Math.max(1, queues);
  }
}
