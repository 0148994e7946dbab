package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.LossCause;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.Arrays;
import java.util.Collections;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an operator sees of a loss. */
class LossesTest {
  private final SampleGroups groups = new SampleGroups();

  @AfterEach
  void close() {
    groups.close();
  }

  private StatusReport status(String group, String topic) {
    return groups.status().readGroups(new Filter(group, topic, null, null));
  }

  @Test
  void aLossIsShownWithItsRegionAndIsCritical() {
    groups.dormant("hurt");
    groups
        .group("hurt")
        .broker()
        .reportLoss("orders", "DataRegion[1]", LossCause.UNREADABLE, OptionalLong.of(24));
    StatusReport report = status("hurt", null);
    assertEquals(
        Arrays.asList(24L, 0L, 24L, 24L),
        Arrays.asList(
            report.queues().get(0).getLost(),
            report.queues().get(1).getLost(),
            report.topics().get(0).getLost(),
            report.groups().get(0).getLost()));
    assertEquals("lost to unreadable", StatusText.note(report.queues().get(0)));
    assertEquals(2, new Verdict(report, Limits.DEFAULT).exitCode());
  }

  @Test
  void anExpiredBacklogOutlivesItsGroupEvenIfItsSizeIsUnknown() {
    groups
        .all
        .losses()
        .add(
            "gone",
            "orders",
            "DataRegion[1]",
            LossCause.SUBSCRIPTION_DROPPED,
            OptionalLong.empty());
    Verdict verdict = new Verdict(status("gone", "orders"), Limits.DEFAULT);
    assertEquals(2, verdict.exitCode());
    assertTrue(verdict.toString().contains("subscription_dropped"), verdict.toString());
    assertTrue(
        StatusText.of(status(null, null), Filter.ALL).contains("gone   orders  DataRegion[1]"));
    assertEquals(Collections.emptyList(), status("gone", "audit").groups());
  }
}
