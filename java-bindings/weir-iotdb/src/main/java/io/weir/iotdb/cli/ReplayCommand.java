package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description =
        "Send a group the stored rows of an incremental topic again, on all nodes, and then go on"
            + " with new ones. Needs --from and --yes.")
final class ReplayCommand extends SubscriptionCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "TIME",
      description = "The least timestamp of a row to send: " + RowTime.FORMS + ".")
  String from;

  @Override
  public Integer call() throws IOException, InterruptedException {
    RowTime time = RowTime.parse(from, main.now());
    MailboxClient node = connect(pid);
    Request request = request(Request.Kind.REPLAY);
    TimeUnit precision = ask(node, request).timestampPrecision();
    long timestamp = time.in(precision);
    fields.put("from", timestamp);
    return carryOut(
        node,
        request.from(timestamp),
        "This sends group "
            + Cells.name(group)
            + " the stored rows of topic "
            + Cells.name(topic)
            + " from "
            + time.describe(precision)
            + " on, also those that it has had, and then goes on with new ones.\n"
            + "They come from the database's files: each device's by time, without values that"
            + " were overwritten or deleted.",
        "The replay has begun, and `status` shows its progress.");
  }
}
