package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.report.TopicReport;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "unsubscribe",
    description =
        "End a subscription that has no consumer, on all nodes: the group never gets its backlog."
            + " Needs --yes.")
final class UnsubscribeCommand extends SubscriptionCommand {
  @Override
  public Integer call() throws IOException, InterruptedException {
    MailboxClient node = connect(pid);
    Request request = request(Request.Kind.UNSUBSCRIBE);
    List<TopicReport> here = ask(node, request).status().topics();
    Long lag = here.isEmpty() ? null : here.get(0).getLag();
    fields.put("lag", lag);
    return carryOut(
        node,
        request,
        "This ends the subscription of group "
            + Cells.name(group)
            + " to topic "
            + Cells.name(topic)
            + " on all nodes. The group will not get its backlog, nor what is written until it"
            + " subscribes again.\nIts lag in the Regions that this DataNode leads is "
            + StatusText.lag(lag)
            + ". The rows stay in the database.",
        "The subscription has ended.");
  }
}
