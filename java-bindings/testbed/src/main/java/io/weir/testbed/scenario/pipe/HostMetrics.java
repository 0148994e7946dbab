package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** IoTDB's own subscription gauges, read from its Prometheus endpoint. */
public record HostMetrics() implements Scenario {
  @Override
  public String work() {
    return "IoTDB's own metrics";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.database("a") + ".d";
    String topic = bench.topic(Mode.LIVE);
    Consumer consumer = bench.consumer("reader", topic);
    Function<String, Long> metric =
        name ->
            Readings.metric(bench.node(), "subscription_" + name, topic).stream()
                .reduce(Long::sum)
                .orElse(null);
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    List<Delivery> inFlight = bench.read(consumer);
    findings.expect("uncommitted events", metric.apply("uncommitted_event_count"), 1);
    bench.accept(consumer, inFlight);
    findings.expect("after the commit", metric.apply("uncommitted_event_count"), 0);
    findings.expectAtLeast(
        "bytes sent", Objects.requireNonNullElse(metric.apply("event_transfer_total"), 0L), 800);
  }
}
