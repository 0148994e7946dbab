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

/**
 * A write that is refused in part is in the WAL under the number of the next one.
 *
 * @param subscribesBetween whether the subscription begins only after that write
 */
public record RefusedInPart(Reading reading, boolean subscribesBetween) implements Scenario {
  private static final byte[] VALUE = {1};
  private static final long TTL_MS = Duration.ofMinutes(10).toMillis();

  /** How the queue comes to the good writes. */
  public enum Reading {
    LIVE("read at once"),
    REPLAYED("replayed"),
    RESTARTED("read after a restart");

    private final String words;

    Reading(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "A write with a row past its TTL, then %sgood ones; %s"
        .formatted(subscribesBetween ? "a subscription and " : "", reading.words);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    bench.sql().execute("set ttl to %s %d".formatted(device, TTL_MS));
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = Consumer.pull(bench.settings("reader").attentive());
    if (!subscribesBetween) {
      bench.subscribe(consumer, topic);
    }

    long now = System.currentTimeMillis();
    findings.expect(
        "the first write is accepted", insert(bench, device, now - 2 * TTL_MS, now), false);
    findings.expect("its rows that are stored", Writer.readBack(bench.sql(), device).size(), 1);
    if (subscribesBetween) {
      bench.subscribe(consumer, topic);
    }
    if (reading != Reading.REPLAYED) {
      // It outlasts the WAL's delay.
      consumer.commit(consumer.poll(Bench.QUIET.multipliedBy(2)));
      findings.expect("lag after it", bench.awaitLag(topic, 0), 0);
    }
    List<Row> rows = new ArrayList<>();
    for (long time = now + 1; time <= now + 3; time++) {
      if (insert(bench, device, time, time + 10)) {
        rows.add(new Row(device, time, Arrays.hashCode(VALUE)));
        rows.add(new Row(device, time + 10, Arrays.hashCode(VALUE)));
      }
    }

    Ledger good = new Ledger();
    good.expect(rows);
    if (reading == Reading.REPLAYED) {
      consumer.seekToBeginning(topic);
    } else if (reading == Reading.RESTARTED) {
      bench.node().stop();
      bench.cluster().revive();
    }
    Passes.drain(bench, consumer, good);
    findings.expect("rows acknowledged", good.written(), 6);
    findings.expect("of those, never came", good.missing(), 0);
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
