package io.weir.iotdb.cli;

import java.util.concurrent.TimeUnit;

/** Beyond these, {@code status --check} warns of a topic. */
final class Limits {
  /** Longer than a redeploy takes. */
  static final int UNATTENDED_MINUTES = 15;

  static final Limits DEFAULT =
      new Limits(Long.MAX_VALUE, Long.MAX_VALUE, TimeUnit.MINUTES.toMillis(UNATTENDED_MINUTES));

  final long lag;
  final long ageMs;
  final long unattendedMs;

  Limits(long lag, long ageMs, long unattendedMs) {
    this.lag = lag;
    this.ageMs = ageMs;
    this.unattendedMs = unattendedMs;
  }
}
