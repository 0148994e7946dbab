package io.weir.iotdb.host.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iotdb.commons.service.metric.MetricService;
import org.apache.iotdb.metrics.AbstractMetricManager;
import org.apache.iotdb.metrics.type.Counter;
import org.apache.iotdb.metrics.utils.MetricLevel;
import org.apache.iotdb.metrics.utils.MetricType;

/**
 * Copies the status into IoTDB's metric service. Values are pushed, so a scrape runs no code of
 * Weir's, and the series come back by themselves after the service has restarted.
 */
public final class HostMetrics {
  /** The level of IoTDB's own subscription metrics. */
  private static final MetricLevel LEVEL = MetricLevel.IMPORTANT;

  private static final HostMetrics OF_THIS_HOST = new HostMetrics();

  /** How to remove each series, by its name and tags. */
  private final Map<List<Object>, Runnable> published = new HashMap<>();

  static void updateHost(Supplier<StatusReport> status) {
    OF_THIS_HOST.update(MetricService.getInstance().getMetricManager(), status);
  }

  public void update(AbstractMetricManager host, Supplier<StatusReport> status) {
    if (host.isEnableMetricInGivenLevel(LEVEL)) {
      StatusReport report = status.get();
      Round round = new Round(host);
      report.queues().forEach(round::queue);
      report.topics().forEach(round::topic);
      report.consumers().forEach(round::consumer);
      report.groups().forEach(round::group);
      round.outdated.forEach(series -> published.remove(series).run());
    }
  }

  /** IoTDB's reporters escape nothing, and each has other special characters. */
  public static String label(String name) {
    StringBuilder text = new StringBuilder();
    for (int c : name.codePoints().toArray()) {
      if (Character.isLetterOrDigit(c) || "_-.[]".indexOf(c) >= 0) {
        text.appendCodePoint(c);
      } else {
        for (byte part : new String(Character.toChars(c)).getBytes(UTF_8)) {
          text.append(String.format("%%%02X", part));
        }
      }
    }
    return text.toString();
  }

  /** One pass over a report. A figure that is null has no series. */
  private final class Round {
    private final AbstractMetricManager host;
    private final Set<List<Object>> outdated = new HashSet<>(published.keySet());

    Round(AbstractMetricManager host) {
      this.host = host;
    }

    @SuppressWarnings("EnumOrdinal") // The constants stand in the order of the published numbers.
    void queue(QueueReport queue) {
      String[] tags = {
        "group",
        label(queue.getGroup()),
        "topic",
        label(queue.getTopic()),
        "region",
        label(queue.getRegion())
      };
      gauge("weir_queue_status", (long) queue.health().ordinal(), tags);
      gauge("weir_queue_lag", queue.getLag(), tags);
      gauge("weir_queue_in_flight", queue.getInFlight(), tags);
      gauge("weir_queue_bytes", queue.getBytes(), tags);
      gauge("weir_queue_age_ms", queue.getAgeMs(), tags);
      gauge("weir_queue_parked", queue.getParked(), tags);
      gauge("weir_queue_lost", queue.getLost(), tags);
      gauge("weir_queue_retention_used_percent", queue.getRetentionUsedPercent(), tags);
      gauge("weir_queue_failing_attempts", queue.getFailingAttempts(), tags);
      gauge("weir_queue_needed_frame_bytes", queue.getNeededFrameBytes(), tags);
      if (queue.getOwner() != null) {
        String[] owned = Arrays.copyOf(tags, tags.length + 2);
        owned[tags.length] = "consumer";
        owned[tags.length + 1] = label(queue.getOwner());
        gauge("weir_queue_owner", 1L, owned);
      }
    }

    void topic(TopicReport topic) {
      String[] tags = {"group", label(topic.getGroup()), "topic", label(topic.getTopic())};
      gauge("weir_topic_lag", topic.getLag(), tags);
      gauge("weir_topic_consumers", topic.getConsumers(), tags);
    }

    void consumer(ConsumerReport consumer) {
      String[] tags = {
        "group", label(consumer.getGroup()), "consumer", label(consumer.getConsumer())
      };
      gauge(
          "weir_consumer_regions",
          consumer.getRegions().values().stream().mapToLong(List::size).sum(),
          tags);
      gauge("weir_consumer_last_poll_ago_ms", consumer.getLastPollAgoMs(), tags);
    }

    void group(GroupReport group) {
      String[] tags = {"group", label(group.getGroup())};
      gauge("weir_group_fault", group.getFault() == null ? 0L : 1L, tags);
      counter("weir_polls", group.getPolls(), tags);
      counter("weir_deliveries", group.getDeliveries(), tags);
      counter("weir_deferrals", group.getDeferrals(), tags);
      counter("weir_moves", group.getMoves(), tags);
      counter("weir_evictions", group.getEvictions(), tags);
      counter("weir_failures", group.getFailures(), tags);
      counter("weir_parked", group.getParked(), tags);
      counter("weir_discarded", group.getDiscarded(), tags);
      counter("weir_lost", group.getLost(), tags);
      counter("weir_losses", group.getLosses(), tags);
    }

    private void gauge(String name, Long value, String[] tags) {
      if (value != null) {
        keep(MetricType.GAUGE, name, tags);
        host.getOrCreateGauge(name, LEVEL, tags).set(value);
      }
    }

    private void counter(String name, Long value, String[] tags) {
      if (value != null) {
        keep(MetricType.COUNTER, name, tags);
        Counter counter = host.getOrCreateCounter(name, LEVEL, tags);
        // Negative if the group has opened anew, which readers take for a reset.
        counter.inc(value - counter.getCount());
      }
    }

    private void keep(MetricType type, String name, String[] tags) {
      List<Object> series = Arrays.asList(name, Arrays.asList(tags));
      outdated.remove(series);
      published.put(series, () -> host.remove(type, name, tags));
    }
  }
}
