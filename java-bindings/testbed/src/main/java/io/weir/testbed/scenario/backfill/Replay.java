package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;

/** A group that exists reads again from a time, which may lie before its subscription. */
public record Replay() implements Scenario {
  @Override
  public String work() {
    return "weir replay --from a time before the subscription, twice; then one that a seek ends";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    String device = bench.region("a");
    List<Row> rows = new ArrayList<>(bench.writeUnexpected(device, 100, Long.BYTES));
    bench.flush();
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    rows.addAll(bench.write(device, 100, Long.BYTES));
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
    for (int first : List.of(60, 150)) {
      if (operator.hasWeir()) {
        operator.replay(bench.node(), topic, Long.toString(rows.get(first).time()));
      }
      List<Row> again = read(bench, consumer, rows.size() - first);
      List<Row> later = bench.write(device, 10, Long.BYTES);
      findings.expect(
          "from row " + first + ", just those and in order",
          again.equals(rows.subList(first, rows.size())),
          true);
      findings.expect("then only the new rows", read(bench, consumer, 10).equals(later), true);
      rows.addAll(later);
    }
    if (operator.hasWeir()) {
      operator.replay(bench.node(), topic, "beginning");
      bench.read(consumer);
      consumer.seekToEnd(topic);
      List<Row> last = bench.write(device, 10, Long.BYTES);
      findings.expect("seekToEnd ends a replay", read(bench, consumer, 10).equals(last), true);
    }
  }

  private static List<Row> read(Bench bench, Consumer consumer, int count) {
    List<Row> rows = new ArrayList<>();
    List<Delivery> some;
    do {
      some = bench.read(consumer);
      some.forEach(delivery -> rows.addAll(delivery.rows()));
      consumer.commit(some);
    } while (!some.isEmpty() && rows.size() < count);
    return rows;
  }
}
