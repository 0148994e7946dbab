package io.weir.iotdb.ops;

import io.weir.NotFoundException;
import io.weir.WrongStateException;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.List;

/** Lists, retries and discards parked events, and the events that hold up consensus Regions. */
final class StuckEvents {
  private StuckEvents() {}

  static List<ParkedReport> handle(Request request, List<Group> groups, NodeStatus status) {
    boolean discards =
        request.kind == Request.Kind.DISCARD || request.kind == Request.Kind.DISCARDABLE;
    List<ParkedReport> handled = new ArrayList<>();
    for (Group group : groups) {
      for (QueueReport queue : status.readGroups(request.filter.inGroup(group.name())).queues()) {
        for (ParkedReport event : discards ? discardable(group, queue) : parked(group, queue)) {
          if ((request.event == null || request.event == event.getEvent())
              && handle(request.kind, group, event)) {
            handled.add(event);
          }
        }
      }
      // Commits the discarded events in the host now.
      group.refresh();
    }
    return handled;
  }

  private static List<ParkedReport> parked(Group group, QueueReport queue) {
    List<ParkedReport> events = new ArrayList<>();
    if (queue.getParked() > 0) {
      group
          .broker()
          .parked(queue.getTopic(), queue.getRegion())
          .forEach(parked -> events.add(new ParkedReport(queue, parked)));
    }
    return events;
  }

  private static List<ParkedReport> discardable(Group group, QueueReport queue) {
    List<ParkedReport> events = parked(group, queue);
    Long stuck =
        queue.getBlockedEvent() != null ? queue.getBlockedEvent() : queue.getFailingEvent();
    if (stuck != null && events.stream().noneMatch(event -> event.getEvent() == stuck)) {
      group
          .topic(queue.getTopic())
          .flatMap(topic -> topic.rowsOf(queue.getRegion(), stuck))
          .ifPresent(
              rows ->
                  events.add(
                      new ParkedReport(
                          queue, stuck, rows.entries(), java.util.OptionalLong.of(rows.rows()))));
    }
    return events;
  }

  /** Returns false if the event has ceased to be stuck since it was listed. */
  private static boolean handle(Request.Kind kind, Group group, ParkedReport event) {
    try {
      if (kind == Request.Kind.RETRY) {
        group.broker().retry(event.getTopic(), event.getRegion(), event.getEvent());
        Log.info(logLine("retry", event));
      } else if (kind == Request.Kind.DISCARD) {
        group.broker().discard(event.getTopic(), event.getRegion(), event.getEvent());
        Log.warn(
            logLine("discard", event)
                + "; the group will not get its "
                + (event.getRows() == null ? "" : event.getRows() + " ")
                + "rows");
      }
      return true;
    } catch (NotFoundException | WrongStateException gone) {
      return false;
    }
  }

  private static String logLine(String command, ParkedReport event) {
    return String.format(
        "group %s: an operator ran `%s` on event %s of Region %s of topic %s",
        Log.quote(event.getGroup()),
        command,
        event.getEvent(),
        Log.quote(event.getRegion()),
        Log.quote(event.getTopic()));
  }
}
