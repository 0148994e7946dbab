package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.QueueReport;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Say why a consumer's last poll was empty or short, and list its Regions.")
final class ExplainCommand extends NodeCommand {
  @Parameters(index = "0", paramLabel = "GROUP", description = "The consumer group's id.")
  String group;

  @Parameters(index = "1", paramLabel = "CONSUMER", description = "The consumer's id.")
  String consumer;

  @Parameters(index = "2", arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Filter filter = new Filter(group, null, null, consumer);
    MailboxClient node = connect(pid);
    String sentence = ask(node, new Request(Request.Kind.EXPLAIN, filter)).explanation();
    List<QueueReport> own = ask(node, new Request(Request.Kind.STATUS, filter)).status().queues();
    if (json) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("explanation", sentence);
      fields.put("queues", own);
      out().println(Json.write(fields));
    } else {
      out().println(own.isEmpty() ? sentence : sentence + "\n\n" + StatusText.queues(own));
    }
    return 0;
  }
}
