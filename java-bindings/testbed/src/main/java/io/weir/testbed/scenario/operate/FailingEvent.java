package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.StuckEvent;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Two devices of a Region each have a bad row. An operator gives up one, and mends the other. */
public record FailingEvent() implements Scenario {
  private static final int ROWS = 10;
  private static final int LASTING_ATTEMPTS = 3;

  @Override
  public String work() {
    return "Two devices fail; one's row is discarded, and the other's consumer is mended";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String lost = bench.region("a");
    String mended = lost + "2";
    bench.seed(mended);
    String topic = bench.topic(Mode.CONSENSUS);
    // It joins the group, and reads nothing.
    Consumer first = bench.consumer("first", topic);
    Set<Row> bad = ConcurrentHashMap.newKeySet();
    for (String device : List.of(lost, mended)) {
      bench.write(device, ROWS, Long.BYTES);
      bad.addAll(bench.writeUnexpected(device, 1, Long.BYTES));
      bench.write(device, ROWS, Long.BYTES);
    }
    bench.subscribe(
        Consumer.push(
            bench.settings("listener"),
            delivery -> {
              if (!Collections.disjoint(bad, delivery.rows())) {
                throw new IllegalStateException("a bad row");
              }
              bench.ledger().receive("listener", delivery.region(), delivery.rows());
            }),
        topic);
    first.close();
    if (bench.cluster().side() == Side.STOCK) {
      bench.awaitRows();
      findings.expectAllRows(bench.ledger());
      return;
    }

    List<String> both = List.of(lost, mended);
    findings.expect(
        "parked lists a row of each",
        bench.awaitReading(() -> devicesWithLastingRow(bench, topic), both::equals),
        both);
    WeirCommand check = WeirCommand.check(bench.node(), bench.group());
    findings.expectAtLeast("status --check", check.exitCode(), 1);
    findings.expect(
        "it names a device",
        check.output().matches("(?s).*device " + lost + "2? failed \\d+ times; 2 devices fail.*"),
        true);

    String given = "1 row of device " + lost + ".";
    WeirCommand done = command(bench, topic, "discard", "--device", lost, "--yes");
    findings.expect("discard says what it gave up", done.output().contains(given), true);
    findings.expect("so does the log", bench.node().log().contains("of device \"" + lost), true);

    bench.ledger().expect(bad.stream().filter(row -> row.device().equals(mended)).toList());
    bad.clear();
    command(bench, topic, "retry", "--device", mended);
    bench.awaitRows();
    findings.expectAllRows(bench.ledger());
    findings.expect("lag at the end", bench.awaitLag(topic, 0), 0);
    WeirCommand.on(bench.node(), "acknowledge", "--group", bench.group());
    WeirCommand last = WeirCommand.check(bench.node(), bench.group());
    findings.expect("status --check at the end", last.exitCode() == 0 ? "OK" : last.output(), "OK");
  }

  private static WeirCommand command(Bench bench, String topic, String... words) {
    Stream<String> place = Stream.of("--group", bench.group(), "--topic", topic);
    return WeirCommand.on(
        bench.node(), Stream.concat(Stream.of(words), place).toArray(String[]::new));
  }

  private static List<String> devicesWithLastingRow(Bench bench, String topic) {
    return StuckEvent.listedBy(command(bench, topic, "parked", "--json")).stream()
        .filter(event -> event.rows() == 1 && event.attempts() >= LASTING_ATTEMPTS)
        .map(StuckEvent::device)
        .sorted()
        .toList();
  }
}
