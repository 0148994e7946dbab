package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.BrokerView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.OptionalLong;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.service.metric.enums.Tag;
import org.apache.iotdb.metrics.AbstractMetricService;
import org.apache.iotdb.metrics.utils.MetricLevel;

/**
 * Makes IoTDB's gauge of a topic's lag cover all its Regions.
 *
 * <p>The host names its metrics after a topic, but reads only the topic's first Region. And with
 * any one Region's queue, it removes the metrics of the whole topic.
 */
public final class LagGauge extends Repair {
  private static final String METRICS =
      Names.SUBSCRIPTION + "metric.ConsensusSubscriptionPrefetchingQueueMetrics";

  private static volatile HostMember metrics;

  /** {@code ConsensusSubscriptionPrefetchingQueueMetrics}. */
  public interface MetricsView {
    @Calls("register")
    void weirRegister(Object queue);
  }

  public LagGauge() {
    super("lag-gauge", ConsensusBroker.NAME);
  }

  /** Later releases have a key for each Region. */
  @Override
  boolean hasFault(HostClasses host) {
    return !host.has(METRICS + "$QueueMetricsKey");
  }

  @Override
  public void describe(Weave weave) {
    HostMember instance =
        weave
            .on(METRICS)
            .implement(MetricsView.class)
            .advise("createAutoGauge", 1, Created.class)
            .staticMethod("getInstance", 0);
    weave.on(Names.CONSENSUS_BROKER).advise("unbindByRegion", 1, RegionRemoved.class);
    weave.prepare(() -> metrics = instance);
  }

  public static void replaceGauge(AbstractMetricService service, String queueId, Object queue) {
    if (queue != null) {
      Hooks.guard(
          () ->
              service.createAutoGauge(
                  "subscription_consensus_lag",
                  MetricLevel.IMPORTANT,
                  queue,
                  LagGauge::topicLag,
                  Tag.NAME.toString(),
                  queueId));
    }
  }

  private static double topicLag(Object queue) {
    OptionalLong lag = Hooks.get().topicLag(queue);
    return lag.isPresent() ? (double) lag.getAsLong() : Double.NaN;
  }

  public static void registerAgain(Object broker) {
    Hooks.guard(
        () ->
            ((BrokerView) broker)
                .weirQueuesByTopic()
                .values()
                .forEach(
                    queues ->
                        queues.stream()
                            .limit(1)
                            .forEach(((MetricsView) metrics.call())::weirRegister)));
  }

  static final class Created {
    private Created() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("metricService") AbstractMetricService service,
        @Advice.FieldValue("queueMap") Map<String, ?> queues,
        @Advice.Argument(0) String queueId) {
      replaceGauge(service, queueId, queues.get(queueId));
    }
  }

  static final class RegionRemoved {
    private RegionRemoved() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object broker) {
      registerAgain(broker);
    }
  }
}
