package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Writer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A write that is refused in part is in the WAL under the number of the next one. */
public record RefusedInPart() implements Scenario {
  private static final byte[] VALUE = {1};
  private static final long TTL_MS = Duration.ofMinutes(10).toMillis();

  @Override
  public String work() {
    return "A write with a row past its TTL, then good ones; replayed";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    bench.sql().execute("set ttl to %s %d".formatted(device, TTL_MS));
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);

    long now = System.currentTimeMillis();
    findings.expect(
        "the first write is accepted", insert(bench, device, now - 2 * TTL_MS, now), false);
    findings.expect("its rows that are stored", Writer.readBack(bench.sql(), device).size(), 1);
    List<Row> rows = new ArrayList<>();
    for (long time = now + 1; time <= now + 3; time++) {
      if (insert(bench, device, time, time + 10)) {
        rows.add(new Row(device, time, Arrays.hashCode(VALUE)));
        rows.add(new Row(device, time + 10, Arrays.hashCode(VALUE)));
      }
    }

    Ledger again = Passes.rewind(consumer, topic, rows);
    Passes.drain(bench, consumer, again);
    findings.expect("rows acknowledged", again.written(), 6);
    findings.expect("of those, never came", again.missing(), 0);
  }

  private static boolean insert(Bench bench, String device, long time, long otherTime) {
    try {
      bench
          .sql()
          .execute(
              "insert into %s(time, v) values (%d, X'01'), (%d, X'01')"
                  .formatted(device, time, otherTime));
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }
}
