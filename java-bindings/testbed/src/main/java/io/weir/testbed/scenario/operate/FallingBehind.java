package io.weir.testbed.scenario.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Prometheus;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Consumers slow down under a real Prometheus, and then a node stops. */
public record FallingBehind() implements Scenario {
  private static final Duration WRITE_PAUSE = Duration.ofMillis(20);
  private static final Duration SLOW_ROW = Duration.ofMillis(200);
  private static final Duration KEEPING_UP = Duration.ofSeconds(75);
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @Override
  public String work() {
    return "3 DataNodes under Prometheus: consumers slow down and close; a node stops";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    Prometheus prometheus = new Prometheus(bench.cluster());
    bench.atEnd(prometheus::close);
    List<String> devices = IntStream.range(0, 6).mapToObj(n -> bench.region("a" + n)).toList();
    String topic = bench.topic(Mode.CONSENSUS);
    AtomicReference<Duration> rowTime = new AtomicReference<>(Duration.ZERO);
    List<Runnable> stops = new ArrayList<>();
    List<Consumer> consumers = new ArrayList<>();
    for (String name : Crowd.numbered(3)) {
      Consumer consumer = bench.consumer(bench.settings(name).autoCommit(), topic);
      consumers.add(consumer);
      stops.add(
          repeat(
              bench,
              () ->
                  Wait.sleep(
                      rowTime.get().multipliedBy(Delivery.rowCount(consumer.poll(Bench.QUIET))))));
    }
    stops.add(
        repeat(
            bench,
            () ->
                devices.forEach(
                    device -> {
                      bench.writeUnexpected(device, 1, Long.BYTES);
                      Wait.sleep(WRITE_PAUSE);
                    })));
    Wait.sleep(KEEPING_UP);
    findings.expect("status --check while they keep up", console.status("--check").exitCode(), 0);
    findings.expect("it alerts then", prometheus.fires("WeirFallingBehind"), false);

    rowTime.set(SLOW_ROW);
    long start = System.nanoTime();
    Wait.until(
        LIMIT.plusSeconds(1),
        () -> {
          Wait.sleep(Bench.QUIET);
          return console.status("--check").output().contains("falling behind");
        });
    findings.expectWithin("\"falling behind\" after (ms)", Wait.since(start), LIMIT);
    findings.expect(
        "the alert fires", Wait.until(LIMIT, () -> prometheus.fires("WeirFallingBehind")), true);
    findings.note("after (ms)", Wait.since(start).toMillis());
    findings.expect(
        "--max-age 10s warns",
        console.status("--check", "--max-age", "10s").output().contains("oldest"),
        true);
    List<String> empty = new ArrayList<>(panelQueries());
    findings.note("the dashboard's queries", empty.size());
    empty.removeIf(query -> prometheus.count(query) > 0);
    System.out.println(console.status().output());

    stops.forEach(Runnable::run);
    consumers.forEach(Consumer::close);
    WeirCommand.on(bench.node(), "replay", bench.group(), topic, "--from", "beginning", "--yes");
    findings.expect(
        "the alert ends with the consumers",
        Wait.until(LIMIT, () -> !prometheus.fires("WeirFallingBehind")),
        true);
    Wait.until(
        LIMIT,
        () -> {
          empty.removeIf(query -> prometheus.count(query) > 0);
          return empty.isEmpty();
        });
    findings.expect("queries that never had data", empty, List.of());
    console.set("subscription-expiry-ms", "1 min", "of the file");
    findings.expect(
        "the alert of the expiry fires",
        Wait.until(LIMIT, () -> prometheus.fires("WeirSubscriptionExpiring")),
        true);
    findings.expect(
        "any critical alert",
        prometheus.count("ALERTS{alertstate='firing',severity='critical'}"),
        0);
    console.deleteSettings();

    Node stopped = bench.cluster().dataNodes().get(2);
    stopped.kill();
    WeirCommand check = console.status("--check");
    findings.expect(
        "the check names a stopped node",
        check.output().contains("Node " + stopped.metricsAddress()),
        true);
    findings.expect("status --check then", check.exitCode(), 2);
    findings.expect("the topic's lag then", console.view().topics().get(0).lag(), null);
  }

  /** Returns what stops it, and throws what it has thrown. */
  private static Runnable repeat(Bench bench, Runnable step) {
    AtomicBoolean stop = new AtomicBoolean();
    bench.atEnd(() -> stop.set(true));
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                step.run();
              }
            },
            task -> new Thread(task).start());
    return () -> {
      stop.set(true);
      ended.join();
    };
  }

  private record Dashboard(List<Panel> panels) {}

  private record Panel(List<Target> targets) {}

  private record Target(String expr) {}

  /** With "All" chosen for each variable. */
  private static List<String> panelQueries() {
    try (InputStream json = FallingBehind.class.getResourceAsStream("/weir-dashboard.json")) {
      return new Gson()
          .fromJson(new String(json.readAllBytes(), UTF_8), Dashboard.class).panels.stream()
              .flatMap(panel -> panel.targets.stream())
              .map(target -> target.expr.replaceAll("\\$\\w+", ".*"))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
