package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.cluster.ClusterView;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Say why a consumer's last poll was empty or short, and list its Regions.")
final class ExplainCommand extends NodeCommand {
  @Mixin ClusterOptions cluster;

  @Parameters(index = "0", paramLabel = "GROUP", description = "The consumer group's id.")
  String group;

  @Parameters(index = "1", paramLabel = "CONSUMER", description = "The consumer's id.")
  String consumer;

  @Parameters(index = "2", arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Filter filter = new Filter(group, null, null, consumer);
    String sentence;
    List<QueueReport> own;
    if (cluster.isGiven()) {
      ClusterView view = cluster.ask(this, pid);
      StatusReport whole = view.whole(filter);
      sentence = nodeByNode(view.byNode(filter), whole);
      own = whole.queues();
    } else {
      MailboxClient node = connect(pid);
      sentence = ask(node, new Request(Request.Kind.EXPLAIN, filter)).explanation();
      own = ask(node, new Request(Request.Kind.STATUS, filter)).status().queues();
    }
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

  private String nodeByNode(Map<String, StatusReport> answers, StatusReport whole) {
    List<String> lines = new ArrayList<>();
    String who = "Consumer " + Log.quote(consumer) + " of group " + Log.quote(group);
    whole
        .consumers()
        .forEach(
            known ->
                lines.add(
                    who
                        + " owns "
                        + Cells.count(known.regionCount(), "Region")
                        + " on the nodes that answered."));
    if (lines.isEmpty()) {
      lines.add(who + " is not known on any node that answered.");
    }
    answers.forEach(
        (node, report) ->
            report.consumers().forEach(here -> lines.add("Node " + node + ": " + onNode(here))));
    lines.addAll(new NodeProblems(whole).critical);
    if (whole.consumers().isEmpty()) {
      throw new RefusedException(String.join("\n", lines));
    }
    return String.join("\n", lines);
  }

  private static String onNode(ConsumerReport here) {
    String state = StatusText.state(here) + ", with " + Cells.count(here.regionCount(), "Region");
    return here.getLastPollReason() == null
        ? state + "."
        : state
            + "; its last poll, "
            + Cells.duration(here.getLastPollAgoMs())
            + " ago, ended by "
            + here.getLastPollReason()
            + ".";
  }
}
