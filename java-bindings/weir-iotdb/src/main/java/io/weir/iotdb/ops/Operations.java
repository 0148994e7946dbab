package io.weir.iotdb.ops;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.mailbox.MailboxServer;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.settings.LiveSettings;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;

/** Starts what lets operators see into a DataNode. No failure of it reaches the host. */
public final class Operations {
  private static final long MAILBOX_PERIOD_MS = 100;
  private static final long BEAN_PERIOD_MS = 2000;
  private static final long SETTINGS_PERIOD_MS = 500;
  private static final long ATTENDANCE_PERIOD_MS = 1000;
  private static final String HARMLESS = " while this lasts. Subscriptions are not affected.";

  private Operations() {}

  public static void start(NodeStatus status, Groups groups, Clock clock) {
    LiveSettings settings = groups.options().settings();
    // A ConfigNode has a DataNode's classes, and may share its JVM options.
    if (!System.getProperty("sun.java.command", "").startsWith("org.apache.iotdb.confignode.")) {
      try {
        startMailbox(new Commands(groups, status), clock);
        startBean(status);
        Chore.start(
            "weir-attendance",
            ATTENDANCE_PERIOD_MS,
            "a Region may show as stalled when its consumers return" + HARMLESS,
            status::noteAttendance);
        if (settings.file().isPresent()) {
          Chore.start(
              "weir-settings",
              SETTINGS_PERIOD_MS,
              "the settings file is not read again" + HARMLESS,
              settings::look);
        }
      } catch (RuntimeException | LinkageError e) {
        Log.warn("its status did not start. Subscriptions are not affected.", e);
      }
    }
  }

  private static void startMailbox(Commands commands, Clock clock) {
    MailboxServer mailbox = new MailboxServer(RunFolder.fromEnvironment(), commands::answer, clock);
    Runtime.getRuntime().addShutdownHook(new Thread(mailbox::close, "weir-mailbox-close"));
    Chore.start(
        "weir-mailbox",
        MAILBOX_PERIOD_MS,
        "the command line cannot reach this DataNode" + HARMLESS,
        mailbox::serve);
  }

  private static void startBean(NodeStatus status) {
    StatusBean bean = new StatusBean(() -> status.readGroups(Filter.ALL));
    Chore.start("weir-bean", BEAN_PERIOD_MS, "JMX does not show it" + HARMLESS, bean::registerOnce);
  }
}
