package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A group that has had all rows gets the later ones again, through a command on one node. */
public record ReplayByCommand(Setup setup) implements Scenario {
  private static final int REGIONS = 3;
  private static final int ROWS = 10;

  @Override
  public String work() {
    return "DataNodes: " + setup.dataNodes() + "; replay from a time, and watch the backfill";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    List<String> devices =
        IntStream.range(0, REGIONS).mapToObj(n -> bench.region("a" + n)).toList();
    String topic = bench.topic(Mode.CONSENSUS);
    String pipeTopic = bench.topic("pipe", Mode.LIVE, bench.root() + ".none.**");
    Consumer consumer = bench.consumer("reader", topic, pipeTopic);
    devices.forEach(device -> bench.write(device, ROWS, Long.BYTES));
    List<Row> later = new ArrayList<>();
    devices.forEach(device -> later.addAll(bench.write(device, ROWS, Long.BYTES)));
    bench.drain(consumer);
    String from = Instant.ofEpochMilli(later.get(0).time()).toString();

    findings.expect("replay without --yes", replay(bench, topic, "--from", from), 3);
    findings.expect("of a pipe topic", replay(bench, pipeTopic, "--from", from, "--yes"), 3);
    findings.expect("from no time", replay(bench, topic, "--from", "soon", "--yes"), 3);
    findings.expect("rows that those send", Delivery.rowCount(consumer.poll(Bench.QUIET)), 0);

    findings.expect("replay", replay(bench, topic, "--from", from, "--yes"), 0);
    WeirCommand check = console.awaitCheck("backfill (history)");
    findings.expect(
        "the check shows it, with its repeats", check.output().contains("may be repeats"), true);
    findings.expect("status --check meanwhile", check.exitCode(), 0);

    List<Row> again = new ArrayList<>();
    bench.await(
        () -> {
          List<Delivery> deliveries = consumer.poll(Bench.QUIET);
          deliveries.forEach(delivery -> again.addAll(delivery.rows()));
          consumer.commit(deliveries);
          return deliveries.isEmpty() && again.containsAll(later);
        });
    findings.expect("rows that came again", again.size(), later.size());
    findings.expect(
        "they are those from that time on", Set.copyOf(again).equals(Set.copyOf(later)), true);
    findings.expect(
        "BACKFILLED-ROWS",
        bench.awaitReading(
            () -> console.view().groups().get(0).backfilledRows(), rows -> rows >= later.size()),
        later.size());
    devices.forEach(device -> bench.write(device, ROWS, Long.BYTES));
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }

  private static int replay(Bench bench, String topic, String... options) {
    return WeirCommand.on(
            bench.node(),
            Stream.concat(Stream.of("replay", bench.group(), topic), Stream.of(options))
                .toArray(String[]::new))
        .exitCode();
  }
}
