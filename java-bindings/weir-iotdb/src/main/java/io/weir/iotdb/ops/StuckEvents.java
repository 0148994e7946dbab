package io.weir.iotdb.ops;

import io.weir.ClosedException;
import io.weir.GroupFailedException;
import io.weir.NotFoundException;
import io.weir.QueueStatus;
import io.weir.WrongStateException;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Lists, retries and discards the events that are parked, failing or blocked. */
final class StuckEvents {
  private StuckEvents() {}

  static List<ParkedReport> handle(Request request, List<Group> groups) {
    List<ParkedReport> handled = new ArrayList<>();
    groups.forEach(group -> handleIfWorking(request, group, handled));
    return handled;
  }

  /** One group's end hides no other. */
  private static void handleIfWorking(Request request, Group group, List<ParkedReport> handled) {
    try {
      handle(request, group, handled);
    } catch (GroupFailedException e) {
      group.fail(e);
    } catch (ClosedException droppedMeanwhile) {
      return;
    }
  }

  private static void handle(Request request, Group group, List<ParkedReport> handled) {
    group.refresh();
    for (QueueStatus queue : group.broker().status()) {
      if (request.filter.admitsQueue(queue.topic(), queue.region())) {
        for (ParkedReport event : stuckIn(group, queue)) {
          if (isMeant(request, event) && handle(request.kind, group, event)) {
            handled.add(event);
          }
        }
      }
    }
    // Commits the discarded events in the host now.
    group.refresh();
  }

  private static List<ParkedReport> stuckIn(Group group, QueueStatus queue) {
    try {
      return ParkedReport.of(group, queue);
    } catch (NotFoundException gone) {
      return Collections.emptyList();
    }
  }

  private static boolean isMeant(Request request, ParkedReport event) {
    if ((request.event != null && request.event != event.getEvent())
        || (request.device != null && !request.device.equals(event.getDevice()))) {
      return false;
    }
    switch (request.kind) {
      case RETRY:
        return !event.is(ParkedReport.State.BLOCKED);
      case DISCARD:
      case DISCARDABLE:
        // Good rows fail too, when they share a message with bad ones or meet a short outage.
        return event.lasts() || request.event != null || request.device != null;
      default:
        return true;
    }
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
                + "rows"
                + (event.getDevice() == null ? "" : " of device " + Log.quote(event.getDevice())));
      }
      return true;
    } catch (NotFoundException | WrongStateException gone) {
      // A failing event that has no wait to end is being tried already.
      return kind == Request.Kind.RETRY && event.is(ParkedReport.State.FAILING);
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
