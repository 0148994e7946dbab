package io.weir.iotdb.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.weir.iotdb.host.metrics.HostMetrics;
import io.weir.iotdb.ops.metrics.Labels;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.apache.iotdb.metrics.AbstractMetricManager;
import org.apache.iotdb.metrics.config.MetricConfigDescriptor;
import org.apache.iotdb.metrics.core.IoTDBMetricManager;
import org.apache.iotdb.metrics.type.Counter;
import org.apache.iotdb.metrics.type.Gauge;
import org.apache.iotdb.metrics.utils.MetricLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The status in JMX and in IoTDB's own metric manager. */
class FiguresTest {
  private final SampleGroups groups = new SampleGroups();
  private final AbstractMetricManager host = IoTDBMetricManager.getInstance();
  private final HostMetrics metrics = new HostMetrics();

  @BeforeAll
  static void enableMetrics() {
    MetricConfigDescriptor.getInstance().getMetricConfig().setMetricLevel(MetricLevel.IMPORTANT);
  }

  @AfterEach
  void closedGroupsLeaveNoSeries() {
    groups.close();
    assertEquals(Collections.emptyMap(), series());
  }

  private StatusReport status() {
    return groups.status().readGroups(Filter.ALL);
  }

  /** Each value after an update, by its name and its tags' values. */
  private Map<String, Long> series() {
    metrics.update(host, this::status);
    Map<String, Long> values = new TreeMap<>();
    host.getAllMetrics()
        .forEach(
            (info, metric) ->
                values.put(
                    info.getName() + " " + String.join(" ", info.getTags().values()),
                    metric instanceof Counter
                        ? ((Counter) metric).getCount()
                        : ((Gauge) metric).getValue()));
    return values;
  }

  @Test
  void gaugesFollowTheStatus() {
    groups.busy("g");
    Map<String, Long> series = series();
    assertEquals(4, series.get("weir_queue_status g orders DataRegion[9]"));
    assertEquals(0, series.get("weir_queue_status g orders DataRegion[11]"));
    assertEquals(5000, series.get("weir_queue_needed_frame_bytes g orders DataRegion[9]"));
    assertEquals(3, series.get("weir_queue_lag g orders DataRegion[10]"));
    assertEquals(1, series.get("weir_queue_owner g orders DataRegion[10] ann"));
    assertEquals(4, series.get("weir_topic_lag g orders"));
    assertEquals(2, series.get("weir_consumer_regions g ann"));

    groups.group("g").consumers().leave("ann");
    assertFalse(series().keySet().stream().anyMatch(name -> name.endsWith(" ann")));
  }

  @Test
  void anUnknownLagIsNotZero() {
    groups.dormant("g");
    Map<String, Long> series = series();
    assertEquals(70, series.get("weir_queue_lag g orders DataRegion[1]"));
    assertNull(series.get("weir_queue_lag g orders DataRegion[2]"));
    assertNull(series.get("weir_topic_lag g orders"));
  }

  @Test
  void countersCountOnceAndStartAgainWithTheirGroup() {
    groups.parking("g");
    assertEquals(3, series().get("weir_parked g"));
    assertEquals(3, series().get("weir_parked g"));
    groups.close();
    groups.busy("g");
    assertEquals(0, series().get("weir_parked g"));
  }

  @Test
  void aFailedGroupShowsOnlyItsFaultAndItsLosses() {
    groups.failed("g");
    assertEquals(
        "{weir_group_fault g=1, weir_group_unacknowledged_losses g=0, weir_losses g=0, weir_lost g=0}",
        series().toString());
  }

  @Test
  void labelsHoldNoSpecialCharacterAndLoseNothing() throws IOException {
    assertEquals("a%22%0A%1B%25%5C%60%F0%9F%98%80订", Labels.encode("a\"\n\033%\\`😀订"));
    groups.allCalled(SampleNode.ODD_NAME);
    String label = Labels.encode(SampleNode.ODD_NAME);
    assertEquals(SampleNode.ODD_NAME, URLDecoder.decode(label, "UTF-8"));
    assertEquals(1, series().get(String.join(" ", "weir_queue_owner", label, label, label, label)));
  }

  @Test
  void theBeanNeedsNoClassOfWeirsToBeRead() throws JMException {
    groups.busy("g");
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName(WeirMXBean.NAME);
    new StatusBean(this::status).registerOnce();
    try {
      CompositeData blocked = ((CompositeData[]) server.getAttribute(name, "Queues"))[1];
      assertEquals("blocked", blocked.get("status"));
      assertEquals(5000L, blocked.get("neededFrameBytes"));
      assertEquals(4L, ((CompositeData[]) server.getAttribute(name, "Topics"))[1].get("lag"));
      assertEquals(
          "ann", ((CompositeData[]) server.getAttribute(name, "Consumers"))[0].get("consumer"));
      assertEquals(3L, ((CompositeData[]) server.getAttribute(name, "Groups"))[0].get("polls"));
    } finally {
      server.unregisterMBean(name);
    }
  }
}
