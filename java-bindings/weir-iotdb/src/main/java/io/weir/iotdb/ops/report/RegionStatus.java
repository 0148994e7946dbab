package io.weir.iotdb.ops.report;

import io.weir.Health;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** The core's {@link Health}, and one state more. The metrics give each by its position. */
public enum RegionStatus {
  INACTIVE(Health.INACTIVE),
  CAUGHT_UP(Health.CAUGHT_UP),
  CATCHING_UP(Health.CATCHING_UP),
  STALLED(Health.STALLED),
  BLOCKED(Health.BLOCKED),
  /** Entries wait, and the subscription has no consumer to blame for a stall. */
  UNATTENDED(Health.CATCHING_UP),
  /** One that a later agent gives, in a cluster that is being upgraded. */
  UNKNOWN(Health.CATCHING_UP);

  final Health health;

  RegionStatus(Health health) {
    this.health = health;
  }

  static RegionStatus of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  /** That of several Regions, each given by its word. The core says which health is worse. */
  static String worst(Stream<String> words) {
    return QueueReport.word(
        words
            .map(RegionStatus::of)
            .max(
                Comparator.comparing((RegionStatus status) -> status.health)
                    .thenComparing(Comparator.naturalOrder()))
            .orElse(INACTIVE));
  }
}
