package io.weir.iotdb.ops;

import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.ops.report.SettingReport;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A DataNode's answer: the part that fits the request, or a refusal. The other parts are null. */
public final class Answer {
  String refusal;
  StatusReport status;
  String explanation;
  List<ParkedReport> parked;
  List<SettingReport> settings;
  Map<String, Long> counts;
  long hookFailures;
  boolean damagedRecord;
  TimeUnit timestampPrecision;

  Answer() {}

  public String refusal() {
    return refusal;
  }

  public StatusReport status() {
    return status;
  }

  public String explanation() {
    return explanation;
  }

  /** The events that were listed, retried or discarded. */
  public List<ParkedReport> parked() {
    return parked;
  }

  public List<SettingReport> settings() {
    return settings;
  }

  /**
   * What {@code release} has freed, or the losses that {@code acknowledge} has cleared by group.
   */
  public Map<String, Long> counts() {
    return counts;
  }

  /** At how many places {@code acknowledge} has cleared failures of the agent's hooks. */
  public long hookFailures() {
    return hookFailures;
  }

  /** Whether {@code acknowledge} has cleared the alarm of a damaged record of losses. */
  public boolean damagedRecord() {
    return damagedRecord;
  }

  public TimeUnit timestampPrecision() {
    return timestampPrecision;
  }
}
