package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.LossCause;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.Arrays;
import java.util.Collections;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator sees of a loss, and of one that is near. */
class LossesTest {
  private final SampleGroups groups = new SampleGroups();

  @AfterEach
  void close() {
    groups.close();
  }

  private static StatusReport status(String group) {
    return StatusReport.of(Collections.singleton(Groups.find(group).get()), Filter.ALL);
  }

  @Test
  void aLossIsShownWithItsRegionAndIsCritical() {
    groups.dormant("overtaken");
    Groups.find("overtaken")
        .get()
        .broker()
        .reportLoss("orders", "DataRegion[1]", LossCause.RETENTION, OptionalLong.of(24));
    StatusReport report = status("overtaken");
    assertEquals(
        Arrays.asList(24L, 24L, 24L),
        Arrays.asList(
            report.queues().get(0).getLost(),
            report.topics().get(0).getLost(),
            report.groups().get(0).getLost()));
    assertEquals("lost to retention", StatusText.note(report.queues().get(0)));
    assertEquals(2, new Verdict(report, Long.MAX_VALUE, Long.MAX_VALUE).exitCode());
  }

  @Test
  void aDroppedBacklogOutlivesItsGroupEvenIfItsSizeIsUnknown() {
    Groups.dropped(
        "gone", "orders", Collections.singletonMap("DataRegion[1]", OptionalLong.empty()));
    Verdict verdict = new Verdict(status("gone"), Long.MAX_VALUE, Long.MAX_VALUE);
    assertEquals(2, verdict.exitCode());
    assertTrue(verdict.toString().contains("subscription_dropped"), verdict.toString());
  }

  @Test
  void aSubscriptionThatEndsCaughtUpLeavesNothing() {
    Groups.dropped("done", "orders", Collections.emptyMap());
    assertFalse(Groups.find("done").isPresent());
  }

  @ParameterizedTest
  @CsvSource({"49,0", "50,1"})
  void halfOfTheRetentionIsAWarning(long percent, int exitCode) {
    Topic topic =
        new Topic() {
          @Override
          public OptionalLong walUsedPercent(String region) {
            return OptionalLong.of(percent);
          }
        };
    Group group = Groups.attach("near", "orders", TopicMode.SHARED, Storage.BUILT_IN, topic);
    group.broker().addQueue("orders", "r");
    group.broker().offer("orders", "r", "event", 1, 1);
    try {
      assertEquals(
          exitCode, new Verdict(status("near"), Long.MAX_VALUE, Long.MAX_VALUE).exitCode());
    } finally {
      Groups.detach("near", "orders");
    }
  }
}
