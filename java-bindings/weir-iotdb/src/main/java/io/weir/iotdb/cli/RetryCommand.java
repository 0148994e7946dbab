package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.report.ParkedReport;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "retry",
    description =
        "Deliver parked events again, with all their attempts before them, and failing ones without their wait.")
final class RetryCommand extends ParkedEventsCommand {
  @Override
  public Integer call() throws IOException, InterruptedException {
    List<ParkedReport> events =
        sendForSome(Request.Kind.RETRY, "No parked or failing event matches.");
    print(events, "retried", Cells.count(events.size(), "event") + " will be delivered again.");
    return 0;
  }
}
