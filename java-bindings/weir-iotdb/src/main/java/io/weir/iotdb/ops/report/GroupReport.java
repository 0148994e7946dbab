package io.weir.iotdb.ops.report;

import io.weir.Counters;
import io.weir.iotdb.broker.HostCounts;
import io.weir.iotdb.losses.Loss;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/**
 * A group's counts since it opened on this DataNode, which are null if it cannot be read, and all
 * its losses there.
 */
public final class GroupReport {
  private final String group;
  private final String fault;
  private final Long polls;
  private final Long deliveries;
  private final Long deferrals;
  private final Long moves;
  private final Long evictions;
  private final Long failures;
  private final Long parked;
  private final Long discarded;
  private final Long discardedRows;
  private final Long backfilledRows;
  private final Long lost;
  private final Long losses;
  private final String lossCause;
  private final Long unacknowledgedLosses;

  /** {@code count} gives each counter's value, from how to read it in an open group. */
  private GroupReport(
      String group,
      String fault,
      Function<ToLongBiFunction<Counters, HostCounts>, Long> count,
      Loss all) {
    this.group = group;
    this.fault = fault;
    polls = count.apply((core, host) -> core.polls());
    deliveries = count.apply((core, host) -> core.deliveries());
    deferrals = count.apply((core, host) -> core.deferrals());
    moves = count.apply((core, host) -> core.moves());
    evictions = count.apply((core, host) -> core.evictions());
    failures = count.apply((core, host) -> core.failures() + host.failures());
    parked = count.apply((core, host) -> core.parked());
    discarded = count.apply((core, host) -> core.discarded());
    discardedRows = count.apply((core, host) -> host.discardedRows());
    backfilledRows = count.apply((core, host) -> host.backfilledRows());
    lost = all.entries();
    losses = all.times();
    unacknowledgedLosses = all.unacknowledged();
    lossCause = all.cause();
  }

  static GroupReport working(
      String group, String fault, Counters counters, HostCounts inHost, Loss all) {
    return new GroupReport(group, fault, which -> which.applyAsLong(counters, inHost), all);
  }

  /** One that has no topic on this node, but a subscription or a loss to show. */
  static GroupReport closed(String group, Loss all) {
    return new GroupReport(group, null, which -> 0L, all);
  }

  static GroupReport faulty(String group, String fault, Loss all) {
    return new GroupReport(group, fault, which -> null, all);
  }

  boolean isUnreadable() {
    return fault != null && polls == null;
  }

  public String getGroup() {
    return group;
  }

  /**
   * Why the group cannot be read, or what Weir refuses or IoTDB cannot store at present; else null.
   */
  public String getFault() {
    return fault;
  }

  public Long getPolls() {
    return polls;
  }

  public Long getDeliveries() {
    return deliveries;
  }

  public Long getDeferrals() {
    return deferrals;
  }

  public Long getMoves() {
    return moves;
  }

  public Long getEvictions() {
    return evictions;
  }

  public Long getFailures() {
    return failures;
  }

  public Long getParked() {
    return parked;
  }

  public Long getDiscarded() {
    return discarded;
  }

  /** The rows of the consensus events that were discarded. Pipe events' rows are not counted. */
  public Long getDiscardedRows() {
    return discardedRows;
  }

  /** The rows sent from the database's files, some of which may have been repeats. */
  public Long getBackfilledRows() {
    return backfilledRows;
  }

  /** The entries that are known never to come, also of topics that have gone. */
  public Long getLost() {
    return lost;
  }

  /** How many times something was lost. It also counts losses of unknown size. */
  public Long getLosses() {
    return losses;
  }

  /** The cause of the latest loss, or null. */
  public String getLossCause() {
    return lossCause;
  }

  /** How many losses came after the last {@code acknowledge}. */
  public Long getUnacknowledgedLosses() {
    return unacknowledgedLosses;
  }
}
