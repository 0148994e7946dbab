package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.Filter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that changes one subscription in the whole cluster, through any of its DataNodes. */
abstract class SubscriptionCommand extends NodeCommand {
  @Parameters(index = "0", paramLabel = "GROUP", description = "The consumer group's id.")
  String group;

  @Parameters(index = "1", paramLabel = "TOPIC", description = "The topic's name.")
  String topic;

  @Parameters(index = "2", arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Option(names = "--yes", description = "Really do it. Without it, only say what would happen.")
  boolean yes;

  /** The fields of {@code --json}. */
  final Map<String, Object> fields = new LinkedHashMap<>();

  Request request(Request.Kind kind) {
    return new Request(kind, new Filter(group, topic, null, null));
  }

  /** Says what the request does, and has it carried out if that is confirmed. */
  int carryOut(MailboxClient node, Request request, String plan, String afterwards)
      throws IOException, InterruptedException {
    if (!json) {
      out().println(plan);
    }
    if (yes) {
      ask(node, request.confirmed());
    }
    fields.put("group", group);
    fields.put("topic", topic);
    fields.put("done", yes);
    if (json || yes) {
      out().println(json ? Json.write(fields) : afterwards + " The DataNode's log has a record.");
    }
    if (!yes) {
      throw new RefusedException("Nothing was changed. Add --yes to " + spec.name() + ".");
    }
    return 0;
  }
}
