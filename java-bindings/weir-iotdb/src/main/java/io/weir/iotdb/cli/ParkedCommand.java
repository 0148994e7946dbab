package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.ParkedReport;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "parked",
    description =
        "List the events that are stuck: parked after max-attempts, failing, or too large.")
final class ParkedCommand extends ParkedEventsCommand {
  @Override
  public Integer call() throws IOException, InterruptedException {
    List<ParkedReport> events = send(Request.Kind.PARKED);
    print(
        events,
        "parked",
        Cells.count(events.size(), "stuck event") + ". See `retry` and `discard`.");
    return 0;
  }
}
