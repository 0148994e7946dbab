package io.weir.iotdb.ops;

import io.weir.NotFoundException;
import io.weir.Parked;
import io.weir.WrongStateException;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Carries out the command line's requests, inside the DataNode. */
public final class Desk {
  private final Supplier<Collection<Group>> groups;

  private final HostReport host;

  public Desk(Supplier<Collection<Group>> groups, HostReport host) {
    this.host = host;
    this.groups = groups;
  }

  /** Takes a {@link Request} and gives an {@link Answer}, both as JSON. */
  public String answer(String request) {
    Answer answer = new Answer();
    try {
      fill(answer, Json.read(request, Request.class));
    } catch (RefusedException e) {
      answer.refusal = e.getMessage();
    } catch (RuntimeException e) {
      Log.warn("a command failed", e);
      answer.refusal = "The command failed in the DataNode: " + Log.quote(e.toString());
    }
    return Json.write(answer);
  }

  private void fill(Answer answer, Request request) {
    if (request.kind == null) {
      throw new RefusedException("The DataNode does not know this command. Use its own jar.");
    } else if (request.kind == Request.Kind.STATUS) {
      answer.status = StatusReport.of(groups.get(), request.filter).on(host);
    } else if (request.kind == Request.Kind.EXPLAIN) {
      answer.explanation = explain(request.filter.group(), request.filter.consumer());
    } else {
      answer.parked = handleParked(request);
    }
  }

  private String explain(String groupName, String consumer) {
    try {
      return workingGroup(groupName).broker().explain(consumer);
    } catch (NotFoundException e) {
      throw new RefusedException(
          "Group "
              + Log.quote(groupName)
              + " has no consumer "
              + Log.quote(consumer)
              + " on this DataNode: it has not polled here, has closed, or was evicted."
              + " `status` lists the consumers.");
    }
  }

  private List<ParkedReport> handleParked(Request request) {
    List<ParkedReport> handled = new ArrayList<>();
    if (request.filter.group() != null) {
      workingGroup(request.filter.group());
    }
    for (QueueReport queue : StatusReport.of(groups.get(), request.filter).queues()) {
      if (queue.getParked() > 0) {
        Group group = group(queue.getGroup());
        for (Parked<?> parked : group.broker().parked(queue.getTopic(), queue.getRegion())) {
          ParkedReport event = new ParkedReport(queue, parked);
          if ((request.event == null || request.event == parked.eventId())
              && handle(request.kind, group, event)) {
            handled.add(event);
          }
        }
        // Commits the discarded events in the host now, and wakes polls for the retried ones.
        group.refresh();
        
      }
    }
    return handled;
  }

  /** Returns false if the event has ceased to be parked since it was listed. */
  private static boolean handle(Request.Kind kind, Group group, ParkedReport event) {
    try {
      if (kind == Request.Kind.RETRY) {
        group.broker().retry(event.getTopic(), event.getRegion(), event.getEvent());
        Log.info(logLine("retry", event));
      } else if (kind == Request.Kind.DISCARD) {
        group.broker().discard(event.getTopic(), event.getRegion(), event.getEvent());
        Log.warn(logLine("discard", event) + "; the group will not get its rows");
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

  private Group workingGroup(String name) {
    Group group = group(name);
    if (group.failed()) {
      throw new RefusedException("Group " + Log.quote(name) + ": " + StatusReport.STOPPED);
    }
    return group;
  }

  private Group group(String name) {
    return groups.get().stream()
        .filter(group -> group.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new RefusedException(
                    "This DataNode has no group "
                        + Log.quote(name)
                        + ". `status` lists the groups."));
  }
}
