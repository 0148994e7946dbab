package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Answer;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.Filter;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "acknowledge",
    description =
        "Clear the alarm of the losses so far. Their count stays, and a new loss raises it again."
            + " Without --group, also that of failed hooks and of a damaged record of losses.")
final class AcknowledgeCommand extends NodeCommand {
  @Option(names = "--group", paramLabel = "GROUP", description = "Only this consumer group.")
  String group;

  @Parameters(arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Filter filter = new Filter(group, null, null, null);
    Answer answer = ask(connect(pid), new Request(Request.Kind.ACKNOWLEDGE, filter));
    Map<String, Long> cleared = answer.counts();
    if (!json && answer.hookFailures() > 0) {
      out()
          .println(
              "Acknowledged the failures of "
                  + Cells.count(answer.hookFailures(), "hook")
                  + " of the agent.");
    }
    if (!json && answer.damagedRecord()) {
      out().println("Acknowledged that the record of losses was damaged.");
    }
    if (json) {
      out().println(Json.write(Collections.singletonMap("acknowledged", cleared)));
    } else if (cleared.isEmpty()) {
      out().println("No loss on this DataNode was waiting to be acknowledged.");
    } else {
      cleared.forEach(
          (name, losses) ->
              out()
                  .println(
                      "Group "
                          + Cells.name(name)
                          + ": acknowledged "
                          + losses
                          + (losses == 1 ? " loss." : " losses.")));
      out()
          .println(
              "They stay counted, and no longer make `status --check` critical. The DataNode's log has a record.");
    }
    return 0;
  }
}
