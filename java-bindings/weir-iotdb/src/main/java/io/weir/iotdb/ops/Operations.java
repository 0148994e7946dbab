package io.weir.iotdb.ops;

import io.weir.iotdb.Chore;
import io.weir.iotdb.Log;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.mailbox.MailboxServer;
import io.weir.iotdb.ops.mailbox.RunFolder;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;

/** Starts what lets operators see into a DataNode. No failure of it reaches the host. */
public final class Operations {
  private static final long MAILBOX_PERIOD_MS = 100;
  private static final long METRICS_PERIOD_MS = 2000;
  private static final String HARMLESS = " while this lasts. Subscriptions are not affected.";

  private Operations() {}

  public static void start() {
    // A ConfigNode has a DataNode's classes, and may share its JVM options.
    if (!System.getProperty("sun.java.command", "").startsWith("org.apache.iotdb.confignode.")) {
      try {
        startMailbox();
        startMetrics();
      } catch (RuntimeException | LinkageError e) {
        Log.warn("its status and metrics did not start. Subscriptions are not affected.", e);
      }
    }
  }

  private static void startMailbox() {
    MailboxServer mailbox =
        new MailboxServer(RunFolder.fromEnvironment(), new Desk(Groups::all)::answer);
    Runtime.getRuntime().addShutdownHook(new Thread(mailbox::close, "weir-mailbox-close"));
    Chore.start(
        "weir-mailbox",
        MAILBOX_PERIOD_MS,
        "the command line cannot reach this DataNode" + HARMLESS,
        mailbox::serve);
  }

  private static void startMetrics() {
    StatusBean bean = new StatusBean(Operations::status);
    Chore.start(
        "weir-metrics",
        METRICS_PERIOD_MS,
        "its metrics are not kept up to date" + HARMLESS,
        () -> {
          bean.registerOnce();
          // Until then the host may be starting, and its classes must be left alone.
          if (Groups.everOpened()) {
            HostMetrics.updateHost(Operations::status);
          }
        });
  }

  private static StatusReport status() {
    return StatusReport.of(Groups.all(), Filter.ALL);
  }
}
