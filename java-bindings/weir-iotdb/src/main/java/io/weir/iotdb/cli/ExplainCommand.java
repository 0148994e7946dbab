package io.weir.iotdb.cli;

import io.weir.Health;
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
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description =
        "Say why a consumer's last poll was empty or short, and list the Regions that it reads.")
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
    Filter ofGroup = new Filter(group, null, null, null);
    String sentence;
    StatusReport its;
    List<QueueReport> own;
    if (cluster.isGiven()) {
      ClusterView view = cluster.ask(this, pid);
      its = view.whole(filter);
      sentence = nodeByNode(view.byNode(filter), its);
      own = isIdle(its) ? withDevicesOfOthers(its, view.whole(ofGroup)) : its.queues();
    } else {
      MailboxClient node = connect(pid);
      String ofCore = ask(node, new Request(Request.Kind.EXPLAIN, filter)).explanation();
      its = ask(node, new Request(Request.Kind.STATUS, filter)).status();
      sentence = its.consumers().stream().findAny().flatMap(this::aboutDevices).orElse(ofCore);
      own =
          isIdle(its)
              ? withDevicesOfOthers(
                  its, ask(node, new Request(Request.Kind.STATUS, ofGroup)).status())
              : its.queues();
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

  private static boolean isIdle(StatusReport its) {
    return its.consumers().stream().anyMatch(one -> one.getIdle() != null);
  }

  /** Its own Regions, and those whose devices it could get. */
  private List<QueueReport> withDevicesOfOthers(StatusReport its, StatusReport all) {
    List<String> topics = its.consumers().get(0).getTopics();
    return all.queues().stream()
        .filter(queue -> topics.contains(queue.getTopic()))
        .filter(
            queue ->
                queue.getDevices() != null
                    || consumer.equals(queue.getOwner())
                    || (queue.getOwner() == null && queue.health() != Health.INACTIVE))
        .collect(Collectors.toList());
  }

  /** Where the core would speak of keys, or of Regions alone. */
  private Optional<String> aboutDevices(ConsumerReport one) {
    if (one.getIdle() == null && !"keys_held".equals(one.getLastPollReason())) {
      return Optional.empty();
    }
    return Optional.of(
        "Consumer "
            + Log.quote(consumer)
            + " owns "
            + Cells.count(one.regionCount(), "Region")
            + " and holds "
            + Cells.count(one.getDevices(), "device")
            + ". Its last poll was "
            + Cells.duration(one.getLastPollAgoMs())
            + " ago. "
            + DeviceText.idleness(one)
                .map(cause -> "It is idle because " + cause + ".")
                .orElse(
                    "That held no more because the other devices whose rows wait are not free."));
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
                        + " on the nodes that answered, and holds "
                        + Cells.count(known.getDevices(), "device")
                        + DeviceText.idleness(known)
                            .map(cause -> ". It is idle because " + cause)
                            .orElse("")
                        + "."));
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
