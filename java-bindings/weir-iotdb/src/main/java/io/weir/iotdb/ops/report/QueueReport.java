package io.weir.iotdb.ops.report;

import io.weir.Health;
import io.weir.Losses;
import io.weir.QueueStatus;
import io.weir.Trend;
import io.weir.iotdb.broker.Topic;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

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
  private final Long blockedEvent;
  private final Long neededFrameBytes;
  private final Long failingEvent;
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

  QueueReport(String group, QueueStatus queue, Topic adapter) {
    OptionalLong retentionUsed = adapter.walUsedPercent(queue.region());
    boolean hasLag = queue.lag().orElse(1) > 0;
    this.group = group;
    topic = queue.topic();
    region = queue.region();
    owner = queue.owner().orElse(null);
    lag = orNull(queue.lag());
    status = word(queue.health());
    bytes = orNull(queue.bytes());
    // The host's part is measured once a second, and must not outlast the backlog.
    ageMs =
        orNull(
            queue.ageMillis().isPresent() || !hasLag ? queue.ageMillis() : adapter.ageMs(region));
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
    failingEvent = orNull(queue.failingEventId());
    failingAttempts = queue.failingAttempts();
    fault = queue.fault().map(Object::toString).orElse(null);
    lost = queue.losses().entries();
    lossCause = lastCause(queue.losses());
    wait = queue.waitCause().map(QueueReport::word).orElse(null);
    waitHolder = queue.waitHolder().orElse(null);
    waitLeftMs = orNull(queue.waitLeftMillis());
    lastMove = queue.lastMove().map(QueueReport::word).orElse(null);
    boolean drained = retentionUsed.isPresent() && !hasLag;
    retentionUsedPercent = orNull(drained ? OptionalLong.of(0) : retentionUsed);
  }

  static Long orNull(OptionalLong value) {
    return value.isPresent() ? value.getAsLong() : null;
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String lastCause(Losses losses) {
    return losses.lastCause().map(QueueReport::word).orElse(null);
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

  public Health health() {
    return Health.valueOf(status.toUpperCase(Locale.ROOT));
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

  public Long getBlockedEvent() {
    return blockedEvent;
  }

  public Long getNeededFrameBytes() {
    return neededFrameBytes;
  }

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
   * How much of the WAL's retention the backlog takes. At 100 its oldest entries may be deleted.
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
}
