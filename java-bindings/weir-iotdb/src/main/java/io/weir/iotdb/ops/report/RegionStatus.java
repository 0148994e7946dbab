package io.weir.iotdb.ops.report;

import io.weir.Health;
import java.util.Locale;

/** The core's {@link Health}, and one state more. The metrics give each by its position. */
public enum RegionStatus {
  INACTIVE,
  CAUGHT_UP,
  CATCHING_UP,
  STALLED,
  BLOCKED,
  /** Entries wait, and the subscription has no consumer. */
  UNATTENDED,
  /** One that a later agent gives. */
  UNKNOWN;

  static RegionStatus of(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }
}
