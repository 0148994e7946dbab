package io.weir.iotdb.ops.report;

import static java.util.stream.Collectors.groupingBy;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.HookFailures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Reads this DataNode's {@link StatusReport}. */
public final class NodeStatus {
  private final Groups groups;
  private final PageStore pages;
  private final Protocol protocol;
  private final HookFailures hookFailures;
  private final Supplier<HostReport> host;
  private final Clock clock;
  private final AtomicReference<Attendance> attendance = new AtomicReference<>(Attendance.NONE);

  public NodeStatus(
      Groups groups,
      PageStore pages,
      Protocol protocol,
      HookFailures hookFailures,
      Supplier<HostReport> host,
      Clock clock) {
    this.groups = groups;
    this.pages = pages;
    this.protocol = protocol;
    this.hookFailures = hookFailures;
    this.host = host;
    this.clock = clock;
  }

  /** The groups, with what the agent made of its host and of its settings. */
  public StatusReport read(Filter filter) {
    return withNode(readGroups(filter));
  }

  public HookFailures hookFailures() {
    return hookFailures;
  }

  /** The report of {@link #read} with no group. */
  public StatusReport readNode() {
    return withNode(new StatusReport());
  }

  private StatusReport withNode(StatusReport report) {
    List<String> faults = new ArrayList<>();
    pages.fault().ifPresent(faults::add);
    faults.addAll(groups.losses().faults());
    HostReport fitted = host.get();
    report.setHost(fitted);
    report.nodes().add(new NodeReport(fitted, groups.options(), hookFailures, faults, protocol));
    return report;
  }

  /**
   * The groups that are open here, have lost something here, or have no consumer. One that cannot
   * be read hides no other.
   */
  public StatusReport readGroups(Filter filter) {
    Attendance now = noteAttendance();
    Map<String, List<Loss>> losses =
        groups.losses().all().stream().collect(groupingBy(Loss::group));
    Set<String> names = new TreeSet<>(losses.keySet());
    names.addAll(now.unattendedGroups());
    groups.all().forEach(group -> names.add(group.name()));
    names.removeIf(name -> !filter.admitsGroup(name));

    StatusReport report = new StatusReport();
    for (String name : names) {
      new GroupReader(name, now, losses.getOrDefault(name, Collections.emptyList()))
          .add(groups.find(name), report);
    }
    return report.select(filter, /* complete= */ true);
  }

  /** Call it each second, so that it sees each consumer's return. */
  public Attendance noteAttendance() {
    List<Subscription> all =
        groups.subscriptions().map(Subscriptions::all).orElse(Collections.emptyList());
    return attendance.updateAndGet(before -> before.then(all, clock.monotonicMs()));
  }
}
