package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One view of three nodes, and settings that change while they run. */
public record ChangeSettings(Mode mode) implements Scenario {
  private static final int REGIONS = 6;
  private static final Duration LEASE = Duration.ofSeconds(3);

  @Override
  public String work() {
    return "3 DataNodes: see all, pause, resume, shorten a lease (" + mode.kind() + ")";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    List<String> devices =
        IntStream.range(0, REGIONS).mapToObj(n -> bench.region("a" + n)).toList();
    String topic = bench.topic(mode);
    Crowd crowd = new Crowd(bench, Crowd.numbered(3), topic);
    writeToEach(bench, devices);
    bench.awaitRows();
    Status view =
        bench.awaitReading(
            console::view,
            seen -> seen.queues(topic).size() == REGIONS && seen.consumers().size() == 3);
    findings.expect(
        "why nodes gave no figures",
        view.nodes().stream().map(Status.Asked::fault).filter(Objects::nonNull).toList(),
        List.of());
    findings.expect(
        "Regions shown with a node",
        view.queues(topic).stream().filter(queue -> queue.node() != null).count(),
        REGIONS);
    findings.expect("consumers shown", view.consumers().size(), 3);
    findings.expect("status --check", console.awaitCheck(0), 0);

    String pause = "topic." + topic + ".paused = true\n";
    findings.expect("every node shows the pause", console.save(pause, "line 1 of the file"), true);
    findings.expect(
        "a bad line is named", console.save(pause + "lease-ms = soon\n", "line 2"), true);
    findings.expect("status --check then", console.awaitCheck(1), 1);
    writeToEach(bench, devices);
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    findings.expect("rows held by the pause", bench.ledger().missing(), 10 * REGIONS);
    console.save(
        "\n\ntopic." + topic + ".lease-ms = " + LEASE.toSeconds() + "s\n", "line 3 of the file");
    bench.awaitRows();
    findings.expect("rows missing after it", bench.ledger().missing(), 0);

    Consumer idler = bench.consumer("idler", topic);
    Crowd.numbered(3).forEach(crowd::leave);
    bench.write(devices.get(0), 10, Long.BYTES);
    bench.flush();
    findings.expectAtLeast("rows read and not committed", Delivery.rowCount(bench.read(idler)), 10);
    long start = System.nanoTime();
    bench.drain(idler);
    findings.expectWithin("they come again after (ms)", Wait.since(start), LEASE.multipliedBy(3));
    findings.expectAllRows(bench.ledger());
  }

  private static void writeToEach(Bench bench, List<String> devices) {
    devices.forEach(device -> bench.write(device, 10, Long.BYTES));
    bench.flush();
  }
}
