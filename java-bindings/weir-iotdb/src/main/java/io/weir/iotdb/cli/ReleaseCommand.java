package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "release",
    description =
        "Free what a consumer holds: its events are delivered again, and its Regions go to its peers.")
final class ReleaseCommand extends NodeCommand {
  @Parameters(index = "0", paramLabel = "GROUP", description = "The consumer group's id.")
  String group;

  @Parameters(index = "1", paramLabel = "CONSUMER", description = "The consumer's id.")
  String consumer;

  @Parameters(index = "2", arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Filter filter = new Filter(group, null, null, consumer);
    Map<String, Long> freed = ask(connect(pid), new Request(Request.Kind.RELEASE, filter)).counts();
    out()
        .println(
            json
                ? Json.write(Collections.singletonMap("released", freed))
                : "Released consumer "
                    + Log.quote(consumer)
                    + " on this DataNode. Events that will be delivered again, at no cost in attempts: "
                    + freed.get("events")
                    + ". Regions that its peers get: "
                    + freed.get("regions")
                    + ".\nIt gets a share again when it polls. The DataNode's log has a record.");
    return 0;
  }
}
