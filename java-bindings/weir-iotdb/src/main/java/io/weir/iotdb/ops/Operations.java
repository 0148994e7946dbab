package io.weir.iotdb.ops;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.mailbox.MailboxServer;
import io.weir.iotdb.ops.mailbox.RunFolder;

/** Starts what lets operators see into a DataNode. No failure of it reaches the host. */
public final class Operations {
  private static final long MAILBOX_PERIOD_MS = 50;

  private Operations() {}

  public static void start() {
    // A ConfigNode has a DataNode's classes, and may have the agent for enable-subscription.
    if (System.getProperty("sun.java.command", "").startsWith("org.apache.iotdb.confignode.")) {
      return;
    }
    MailboxServer mailbox =
        new MailboxServer(RunFolder.fromEnvironment(), new Desk(Groups::all)::answer);
    Runtime.getRuntime().addShutdownHook(new Thread(mailbox::close, "weir-mailbox-close"));
    Chore.start(
        "weir-mailbox",
        MAILBOX_PERIOD_MS,
        "the command line cannot reach this DataNode",
        mailbox::serve);
  }
}
