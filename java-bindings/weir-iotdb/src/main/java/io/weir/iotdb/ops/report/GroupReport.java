package io.weir.iotdb.ops.report;

import io.weir.Counters;
import io.weir.Losses;
import io.weir.iotdb.broker.HostCounts;
import java.util.function.ToLongFunction;

/** A group's counts since it opened on this DataNode. They are null if it cannot be read. */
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
  private final Long lost;
  private final Long losses;
  private final String lossCause;
  private final Long unacknowledgedLosses;

  private GroupReport(
      String group, String fault, Counters counters, HostCounts inHost, Losses all) {
    this.group = group;
    this.fault = fault;
    polls = count(counters, Counters::polls);
    deliveries = count(counters, Counters::deliveries);
    deferrals = count(counters, Counters::deferrals);
    moves = count(counters, Counters::moves);
    evictions = count(counters, Counters::evictions);
    failures = count(counters, core -> core.failures() + inHost.failures());
    parked = count(counters, Counters::parked);
    discarded = count(counters, Counters::discarded);
    discardedRows = count(inHost, HostCounts::discardedRows);
    lost = count(all, Losses::entries);
    losses = count(all, Losses::reports);
    unacknowledgedLosses = count(all, Losses::unacknowledged);
    lossCause = all == null ? null : QueueReport.lastCause(all);
  }

  static GroupReport working(
      String group, String fault, Counters counters, HostCounts inHost, Losses losses) {
    return new GroupReport(group, fault, counters, inHost, losses);
  }

  static GroupReport faulty(String group, String fault) {
    return new GroupReport(group, fault, null, null, null);
  }

  private static <T> Long count(T counters, ToLongFunction<T> which) {
    return counters == null ? null : which.applyAsLong(counters);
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

  /** How many losses came after the last {@code acknowledge}; null from an older agent. */
  public Long getUnacknowledgedLosses() {
    return unacknowledgedLosses;
  }
}
