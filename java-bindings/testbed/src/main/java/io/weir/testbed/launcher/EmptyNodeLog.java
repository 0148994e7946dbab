package io.weir.testbed.launcher;

import java.lang.reflect.InvocationTargetException;
import java.util.Properties;

/** Asks the host whether it may log, as a poll does whose queue has just closed. */
public final class EmptyNodeLog {
  /** Answers with the number of queues, and with what the host threw, if anything. */
  public static final Hatch HATCH = new Hatch("empty-log");

  public static final String QUEUES = "queues";
  public static final String THROWN = "thrown";
  private static final String PACKAGE = "org.apache.iotdb.db.subscription.";

  /** The class that spaces the host's warnings. */
  public static final String SPACER = PACKAGE + "resource.log.SubscriptionLogStatus";

  private EmptyNodeLog() {}

  static Properties ask() throws ReflectiveOperationException {
    Properties answer = new Properties();
    Object brokers =
        Class.forName(PACKAGE + "agent.SubscriptionAgent").getMethod("broker").invoke(null);
    answer.setProperty(
        QUEUES,
        brokers.getClass().getMethod("getPrefetchingQueueCount").invoke(brokers).toString());
    Object log =
        Class.forName(PACKAGE + "resource.SubscriptionDataNodeResourceManager")
            .getMethod("log")
            .invoke(null);
    try {
      log.getClass()
          .getMethod("schedule", Class.class, String.class, String.class)
          .invoke(log, EmptyNodeLog.class, "group", "topic");
    } catch (InvocationTargetException e) {
      answer.setProperty(THROWN, e.getCause().toString());
    }
    return answer;
  }
}
