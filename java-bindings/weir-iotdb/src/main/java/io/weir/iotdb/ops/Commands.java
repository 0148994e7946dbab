package io.weir.iotdb.ops;

import io.weir.NotFoundException;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.GroupSettings;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.ops.report.SettingReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HookFailures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Carries out the command line's requests, inside the DataNode. */
public final class Commands {

  private final Groups groups;
  private final NodeStatus status;

  public Commands(Groups groups, NodeStatus status) {
    this.groups = groups;
    this.status = status;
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
    }
    Filter filter = request.filter;
    switch (request.kind) {
      case STATUS:
        answer.status = status.read(filter);
        break;
      case EXPLAIN:
        answer.explanation = explain(filter.group(), filter.consumer());
        break;
      case RELEASE:
        answer.counts = release(workingGroup(filter.group()), filter.consumer());
        break;
      case ACKNOWLEDGE:
        answer.counts = acknowledge(filter);
        if (filter.group() == null) {
          answer.hookFailures = acknowledgeHookFailures();
          answer.damagedRecord = acknowledgeDamage();
        }
        break;
      case UNSUBSCRIBE:
      case REPLAY:
        SubscriptionCommands.handle(request, groups, status, answer);
        break;
      case SETTINGS:
        answer.status = status.readNode();
        answer.settings = settings(filter, answer.status.host().get());
        break;
      default:
        answer.parked = StuckEvents.handle(request, chosen(filter));
    }
  }

  private String explain(String groupName, String consumer) {
    try {
      return workingGroup(groupName).broker().explain(consumer);
    } catch (NotFoundException e) {
      throw noSuchConsumer(groupName, consumer);
    }
  }

  private static Map<String, Long> release(Group group, String consumer) {
    Map<String, Long> freed = new LinkedHashMap<>();
    freed.put(
        "events",
        group
            .consumers()
            .heldBy(consumer)
            .orElseThrow(() -> noSuchConsumer(group.name(), consumer)));
    freed.put(
        "regions",
        group.broker().status().stream()
            .filter(queue -> queue.owner().equals(Optional.of(consumer)))
            .count());
    group.consumers().lose(consumer, false);
    Log.warn(
        "group "
            + Log.quote(group.name())
            + ": an operator ran `release` on consumer "
            + Log.quote(consumer)
            + ", which held "
            + freed);
    return freed;
  }

  private Map<String, Long> acknowledge(Filter filter) {
    if (filter.group() != null && status.readGroups(filter).groups().isEmpty()) {
      throw noSuchGroup(filter.group());
    }
    Map<String, Long> cleared = groups.losses().acknowledge(filter::admitsGroup);
    cleared.forEach(
        (group, losses) ->
            Log.warn(
                "group "
                    + Log.quote(group)
                    + ": an operator ran `acknowledge` on its losses, "
                    + losses
                    + " of which were new"));
    return cleared;
  }

  private boolean acknowledgeDamage() {
    boolean wasDamaged = groups.losses().acknowledgeDamage();
    if (wasDamaged) {
      Log.warn("an operator ran `acknowledge` on the damaged record of losses");
    }
    return wasDamaged;
  }

  private long acknowledgeHookFailures() {
    List<HookFailures.Failure> cleared = status.hookFailures().acknowledge();
    cleared.forEach(
        failure ->
            Log.warn(
                "an operator ran `acknowledge` on "
                    + failure.place()
                    + ", whose failures were "
                    + failure.count()));
    return cleared.size();
  }

  private List<SettingReport> settings(Filter filter, HostReport host) {
    if (!host.isActive()) {
      throw new RefusedException("Weir is not active in this DataNode; `status` says why.");
    }
    List<SettingReport> all = new ArrayList<>();
    Function<String, GroupSettings.Visitor> of =
        group ->
            (topic, name, value, source) ->
                all.add(new SettingReport(group, topic, name, value, source));
    chosen(filter).forEach(group -> group.settings().describe(of.apply(group.name())));
    if (all.isEmpty()) {
      groups.describeSettings(of.apply(null));
    }
    return all;
  }

  private static RefusedException noSuchConsumer(String group, String consumer) {
    return new RefusedException(
        "Group "
            + Log.quote(group)
            + " has no consumer "
            + Log.quote(consumer)
            + " on this DataNode: it has not polled here, has closed, or was evicted."
            + " `status` lists the consumers.");
  }

  /** The group that the filter names, or else all that work. */
  private List<Group> chosen(Filter filter) {
    if (filter.group() != null) {
      return Collections.singletonList(workingGroup(filter.group()));
    }
    return groups.all().stream()
        .filter(group -> !group.failed())
        .sorted(Comparator.comparing(Group::name))
        .collect(Collectors.toList());
  }

  private Group workingGroup(String name) {
    Group group = groups.find(name).orElseThrow(() -> noSuchGroup(name));
    if (group.failed()) {
      throw new RefusedException("Group " + Log.quote(name) + ": " + StatusReport.STOPPED);
    }
    return group;
  }

  private static RefusedException noSuchGroup(String name) {
    return new RefusedException(
        "This DataNode has no group " + Log.quote(name) + ". `status` lists the groups.");
  }
}
