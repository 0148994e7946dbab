package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.ParkedReport;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "discard",
    description =
        "Give up events that are parked, keep failing or are too large: the group never gets their rows."
            + " Needs --group, --topic and --yes.")
final class DiscardCommand extends ParkedEventsCommand {
  @Option(names = "--yes", description = "Really discard. Without it, only list what would go.")
  boolean yes;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(queues.group != null && queues.topic != null, "discard needs --group and --topic");
    List<ParkedReport> events =
        sendForSome(yes ? Request.Kind.DISCARD : Request.Kind.DISCARDABLE, none());
    String count = Cells.count(events.size(), "event");
    if (!yes) {
      print(
          events,
          "parked",
          "This would discard " + count + ". The group would never get " + rows(events) + ".");
      throw new RefusedException("Nothing was changed. Add --yes to discard.");
    }
    print(
        events,
        "discarded",
        "Discarded "
            + count
            + ". The group will not get "
            + rows(events)
            + ". The DataNode's log has a record.");
    return 0;
  }

  private String none() {
    return event != null || device != null
        ? NONE
        : "No event matches that is parked, is blocked or has failed "
            + ParkedReport.LASTING_ATTEMPTS
            + " times. Name any other with --event or --device.";
  }

  private static String devices(List<ParkedReport> events) {
    Set<String> devices = events.stream().map(ParkedReport::getDevice).collect(Collectors.toSet());
    if (devices.contains(null)) {
      return "";
    }
    return devices.size() == 1
        ? " of device " + Cells.name(devices.iterator().next())
        : " of " + devices.size() + " devices";
  }

  /** The events are of one topic, so all are counted or none. */
  private static String rows(List<ParkedReport> events) {
    if (events.stream().allMatch(event -> event.getRows() != null)) {
      return Cells.count(events.stream().mapToLong(ParkedReport::getRows).sum(), "row")
          + devices(events);
    }
    return "the rows in them, which are not counted: each entry is a TsFile or a tablet";
  }
}
