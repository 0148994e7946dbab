package io.weir.iotdb.cli;

import static io.weir.iotdb.cli.Cells.name;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.ParkedReport;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on the parked, failing or blocked events that its options choose. */
abstract class ParkedEventsCommand extends NodeCommand {
  static final String NONE = "No parked, failing or blocked event matches.";

  @Mixin QueueOptions queues;

  @Option(
      names = "--event",
      paramLabel = "ID",
      description =
          "Only this event. Ids count within a Region, so it needs --group, --topic and --region.")
  Long event;

  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description = "Only the events of this device of an incremental topic, as `parked` names it.")
  String device;

  @Parameters(arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  List<ParkedReport> send(Request.Kind kind) throws IOException, InterruptedException {
    require(
        event == null || (queues.group != null && queues.topic != null && queues.region != null),
        "--event needs --group, --topic and --region");
    return ask(connect(pid), new Request(kind, queues.filter(null), event).ofDevice(device))
        .parked();
  }

  /** Refuses with those words if there is none. */
  List<ParkedReport> sendForSome(Request.Kind kind, String none)
      throws IOException, InterruptedException {
    List<ParkedReport> events = send(kind);
    if (events.isEmpty()) {
      throw new RefusedException(none + " Nothing was changed.");
    }
    return events;
  }

  void print(List<ParkedReport> events, String jsonKey, String summary) {
    if (json) {
      out().println(Json.write(Collections.singletonMap(jsonKey, events)));
    } else {
      out().println(events.isEmpty() ? NONE : table(events) + "\n\n" + summary);
    }
  }

  private static Table<ParkedReport> table(List<ParkedReport> events) {
    return new Table<>(events)
        .left("GROUP", one -> name(one.getGroup()))
        .left("TOPIC", one -> name(one.getTopic()))
        .left("REGION", one -> name(one.getRegion()))
        .right("EVENT", ParkedReport::getEvent)
        .left("DEVICE", one -> one.getDevice() == null ? "" : name(one.getDevice()))
        .right("ROWS", one -> one.getRows() == null ? "" : one.getRows())
        .right("ENTRIES", ParkedReport::getEntries)
        .right("BYTES", one -> Cells.bytes(one.getBytes()))
        .right("ATTEMPTS", ParkedReport::getAttempts)
        .left("STATE", ParkedReport::getState);
  }
}
