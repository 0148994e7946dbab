package io.weir.iotdb.ops;

import io.weir.iotdb.ops.mailbox.MailboxServer;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.ops.report.Attendance;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Log;

/** Starts what lets operators see into a DataNode. No failure of it reaches the host. */
public final class Operations {
  private static final long MAILBOX_PERIOD_MS = 100;
  private static final long BEAN_PERIOD_MS = 2000;
  private static final long SETTINGS_PERIOD_MS = 500;
  private static final long ATTENDANCE_PERIOD_MS = 1000;
  private static final String HARMLESS = " while this lasts. Subscriptions are not affected.";

  private Operations() {}

  public static void start(HostReport host, AgentOptions options) {
    // A ConfigNode has a DataNode's classes, and may share its JVM options.
    if (!System.getProperty("sun.java.command", "").startsWith("org.apache.iotdb.confignode.")) {
      try {
        startMailbox(new Desk(host, options));
        startBean();
        Chore.start(
            "weir-attendance",
            ATTENDANCE_PERIOD_MS,
            "a Region may show as stalled when its consumers return" + HARMLESS,
            Attendance::look);
        if (options.settings().file().isPresent()) {
          Chore.start(
              "weir-settings",
              SETTINGS_PERIOD_MS,
              "the settings file is not read again" + HARMLESS,
              options.settings()::look);
        }
      } catch (RuntimeException | LinkageError e) {
        Log.warn("its status did not start. Subscriptions are not affected.", e);
      }
    }
  }

  private static void startMailbox(Desk desk) {
    MailboxServer mailbox = new MailboxServer(RunFolder.fromEnvironment(), desk::answer);
    Runtime.getRuntime().addShutdownHook(new Thread(mailbox::close, "weir-mailbox-close"));
    Chore.start(
        "weir-mailbox",
        MAILBOX_PERIOD_MS,
        "the command line cannot reach this DataNode" + HARMLESS,
        mailbox::serve);
  }

  private static void startBean() {
    StatusBean bean = new StatusBean(() -> StatusReport.ofNode(Filter.ALL));
    Chore.start("weir-bean", BEAN_PERIOD_MS, "JMX does not show it" + HARMLESS, bean::registerOnce);
  }
}
