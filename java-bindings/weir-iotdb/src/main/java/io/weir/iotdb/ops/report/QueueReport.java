package io.weir.iotdb.ops.report;

import io.weir.Health;
import io.weir.QueueStatus;
import io.weir.Trend;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.losses.Loss;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** One Region of one topic of one group. What is unknown or does not apply is null. */
public final class QueueReport {
  private final String group;
  private final String topic;
  private final String region;
  private final String owner;
  private final Long lag;
  private final String status;
  private final Long bytes;
  private final Long ageMs;
  private final long inFlight;
  private final long parked;
  private final String parkedDevice;
  private final Long parkedAttempts;
  private final Long devices;
  private final Map<String, Long> deviceHolders;
  private final Long blockedEvent;
  private final String blockedDevice;
  private final Long neededFrameBytes;
  private final Long failing;
  private final Long failingEvent;
  private final String failingDevice;
  private final long failingAttempts;
  private final String fault;
  private final long lost;
  private final String lossCause;
  private final Long retentionUsedPercent;
  private final String wait;
  private final String waitHolder;
  private final Long waitLeftMs;
  private final String lastMove;
  private final String trend;
  private final Long lagPerMinute;
  private final Long catchUpMs;
  private final String node;
  private final boolean leader;
  private final String backfill;
  private final Long backfillFilesDone;
  private final Long backfillFiles;
  private final Long backfillBytesDone;
  private final Long backfillBytes;
  private final Long backfillRows;
  private final boolean backfillMayRepeat;

  QueueReport(
      String group,
      QueueStatus queue,
      RegionStatus state,
      Topic adapter,
      Loss loss,
      List<ParkedReport> stuck,
      Map<String, Long> holders) {
    OptionalLong retentionUsed = adapter.walUsedPercent(queue.region());
    boolean hasLag = queue.lag().orElse(1) > 0;
    this.group = group;
    topic = queue.topic();
    region = queue.region();
    owner = queue.owner().orElse(null);
    lag = orNull(queue.lag());
    status = word(state);
    // Weir has only the head of an incremental topic's backlog.
    bytes = adapter.followsLeaders() ? null : orNull(queue.bytes());
    // The host's part is measured once a second, and must not outlast the backlog.
    ageMs =
        Stream.of(queue.ageMillis(), hasLag ? adapter.ageMs(region) : OptionalLong.empty())
            .filter(OptionalLong::isPresent)
            .map(OptionalLong::getAsLong)
            .max(Long::compare)
            .orElse(null);
    Optional<Trend> change = queue.trend().filter(any -> hasLag);
    trend = directionOf(change);
    lagPerMinute = perMinuteOf(change);
    catchUpMs = catchUpOf(change);
    node = null;
    leader = adapter.followsLeaders() && queue.health() != Health.INACTIVE;
    inFlight = queue.inFlight();
    parked = queue.parked();
    blockedEvent = orNull(queue.blockedEventId());
    neededFrameBytes = orNull(queue.blockedSizeBytes());
    blockedDevice =
        first(stuck, ParkedReport.State.BLOCKED).map(ParkedReport::getDevice).orElse(null);
    Optional<ParkedReport> firstParked = first(stuck, ParkedReport.State.PARKED);
    parkedDevice = firstParked.map(ParkedReport::getDevice).orElse(null);
    parkedAttempts = firstParked.map(ParkedReport::getAttempts).orElse(null);
    Optional<ParkedReport> worst =
        those(stuck, ParkedReport.State.FAILING)
            .max(Comparator.comparingLong(ParkedReport::getAttempts));
    failing = worst.map(any -> those(stuck, ParkedReport.State.FAILING).count()).orElse(null);
    failingEvent = worst.map(ParkedReport::getEvent).orElse(null);
    failingDevice = worst.map(ParkedReport::getDevice).orElse(null);
    failingAttempts = worst.map(ParkedReport::getAttempts).orElse(0L);
    devices = queue.keys() > 0 ? queue.keys() : null;
    deviceHolders = holders.isEmpty() ? null : holders;
    fault = queue.fault().map(Object::toString).orElse(null);
    lost = loss.entries();
    lossCause = loss.cause();
    wait = queue.waitCause().map(QueueReport::word).orElse(null);
    waitHolder = queue.waitHolder().orElse(null);
    waitLeftMs = orNull(queue.waitLeftMillis());
    lastMove = queue.lastMove().map(QueueReport::word).orElse(null);
    boolean drained = retentionUsed.isPresent() && !hasLag;
    retentionUsedPercent = orNull(drained ? OptionalLong.of(0) : retentionUsed);
    Optional<BackfillProgress> fill = adapter.backfill(region);
    backfill = fill.map(progress -> word(progress.cause())).orElse(null);
    backfillFilesDone = fill.map(BackfillProgress::filesDone).orElse(null);
    backfillFiles = fill.map(BackfillProgress::files).orElse(null);
    backfillBytesDone = fill.map(BackfillProgress::bytesDone).orElse(null);
    backfillBytes = fill.map(BackfillProgress::bytes).orElse(null);
    backfillRows = fill.map(BackfillProgress::rowsSent).orElse(null);
    backfillMayRepeat = fill.map(BackfillProgress::mayRepeat).orElse(false);
  }

  private static Stream<ParkedReport> those(List<ParkedReport> events, ParkedReport.State state) {
    return events.stream().filter(event -> event.is(state));
  }

  private static Optional<ParkedReport> first(List<ParkedReport> events, ParkedReport.State state) {
    return those(events, state).findFirst();
  }

  static Long orNull(OptionalLong value) {
    return value.isPresent() ? value.getAsLong() : null;
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String directionOf(Optional<Trend> trend) {
    return trend.map(known -> word(known.direction())).orElse(null);
  }

  static Long perMinuteOf(Optional<Trend> trend) {
    return trend.map(known -> Math.round(known.perSecond() * 60)).orElse(null);
  }

  static Long catchUpOf(Optional<Trend> trend) {
    return trend.map(known -> orNull(known.catchUpMillis())).orElse(null);
  }

  /** A Region that only lacks a consumer is not stalled. */
  public Health health() {
    return RegionStatus.of(status).health;
  }

  public String getGroup() {
    return group;
  }

  public String getTopic() {
    return topic;
  }

  public String getRegion() {
    return region;
  }

  public String getOwner() {
    return owner;
  }

  public Long getLag() {
    return lag;
  }

  public String getStatus() {
    return status;
  }

  public Long getBytes() {
    return bytes;
  }

  public Long getAgeMs() {
    return ageMs;
  }

  public long getInFlight() {
    return inFlight;
  }

  public long getParked() {
    return parked;
  }

  /** That of the first parked event. */
  public String getParkedDevice() {
    return parkedDevice;
  }

  /** How often that event failed. */
  public Long getParkedAttempts() {
    return parkedAttempts;
  }

  /**
   * How many devices have uncommitted rows that are read, or a consumer that may still work on
   * some; null for none.
   */
  public Long getDevices() {
    return devices;
  }

  /** How many of those each consumer holds. */
  public Map<String, Long> getDeviceHolders() {
    return deviceHolders == null ? Collections.emptyMap() : deviceHolders;
  }

  public String getBlockedDevice() {
    return blockedDevice;
  }

  public Long getBlockedEvent() {
    return blockedEvent;
  }

  public Long getNeededFrameBytes() {
    return neededFrameBytes;
  }

  /**
   * How many events have failed and are tried again, which is one for each failing device; null for
   * none.
   */
  public Long getFailing() {
    return failing;
  }

  public String getFailingDevice() {
    return failingDevice;
  }

  /** The one of those that has failed most often. */
  public Long getFailingEvent() {
    return failingEvent;
  }

  public long getFailingAttempts() {
    return failingAttempts;
  }

  /** What IoTDB threw when this Region was last tried, or null. */
  public String getFault() {
    return fault;
  }

  /** The entries that are known never to come. */
  public long getLost() {
    return lost;
  }

  /** The cause of the latest loss, even one of unknown size; null if there was none. */
  public String getLossCause() {
    return lossCause;
  }

  /**
   * How near the WAL that subscriptions hold on its node is to its bound, if it has a backlog. At
   * 100 the WAL is freed, and the rows come from the database's files.
   */
  public Long getRetentionUsedPercent() {
    return retentionUsedPercent;
  }

  /** What keeps its events from an owner: {@code handover}, {@code rejoin} or {@code start}. */
  public String getWait() {
    return wait;
  }

  /** Who holds its events in that wait, or is to come back. */
  public String getWaitHolder() {
    return waitHolder;
  }

  /** How long that wait lasts at most, unless leases are renewed. */
  public Long getWaitLeftMs() {
    return waitLeftMs;
  }

  /** Why it last went from one consumer to another. */
  public String getLastMove() {
    return lastMove;
  }

  /** Which way the lag has gone: {@code steady}, {@code catching_up} or {@code falling_behind}. */
  public String getTrend() {
    return trend;
  }

  /** By how many entries the lag has grown, or shrunk, in a minute. */
  public Long getLagPerMinute() {
    return lagPerMinute;
  }

  /** When the lag will be 0 at that rate. */
  public Long getCatchUpMs() {
    return catchUpMs;
  }

  /** In a view of the cluster, the address of the node that leads it. */
  public String getNode() {
    return node;
  }

  /** Whether it is of a consensus topic, and its node takes itself for the Region's leader. */
  public boolean isLeader() {
    return leader;
  }

  /**
   * Why it now sends rows from the database's files: {@code wal_gap}, {@code load} or {@code
   * history}.
   */
  public String getBackfill() {
    return backfill;
  }

  public Long getBackfillFilesDone() {
    return backfillFilesDone;
  }

  public Long getBackfillFiles() {
    return backfillFiles;
  }

  public Long getBackfillBytesDone() {
    return backfillBytesDone;
  }

  public Long getBackfillBytes() {
    return backfillBytes;
  }

  public Long getBackfillRows() {
    return backfillRows;
  }

  /** Whether the group may have had some of those rows before. */
  public boolean isBackfillMayRepeat() {
    return backfillMayRepeat;
  }
}
