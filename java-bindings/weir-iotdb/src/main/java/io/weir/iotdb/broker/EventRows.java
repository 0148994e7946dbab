package io.weir.iotdb.broker;

import java.util.Optional;
import java.util.OptionalLong;

/** What an event of Weir's stands for, as an operator would ask. Immutable. */
public final class EventRows {
  private final Optional<String> device;
  private final OptionalLong rows;
  private final long entries;
  private final long failures;

  public EventRows(Optional<String> device, OptionalLong rows, long entries, long failures) {
    this.device = device;
    this.rows = rows;
    this.entries = entries;
    this.failures = failures;
  }

  /** Empty where the topic is not split by device. */
  public Optional<String> device() {
    return device;
  }

  /** Empty for a pipe event, which is parsed only as it is read. */
  public OptionalLong rows() {
    return rows;
  }

  /** The writes that the rows are from. */
  public long entries() {
    return entries;
  }

  /** How often they have failed. All failures as part of larger events count as one. */
  public long failures() {
    return failures;
  }
}
