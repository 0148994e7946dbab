package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.backfill.DamagedWal;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** A write that is refused in part is in the WAL under the number of the next one. */
public record RefusedInPart(Mode mode, Start start, Reading reading) implements Scenario {
  /** Large enough to show in the length of a WAL file. */
  private static final byte[] VALUE = new byte[Bench.KIB];

  private static final long TTL_MS = Duration.ofMinutes(10).toMillis();

  /** When the subscription begins. */
  public enum Start {
    BEFORE(""),
    BETWEEN("a subscription and "),
    BETWEEN_WITH_HISTORY("a subscription from the beginning and ");

    private final String words;

    Start(String words) {
      this.words = words;
    }
  }

  /** How the queue comes to the good writes. */
  public enum Reading {
    LIVE("read at once", 3),
    REPLAYED("replayed", 3),
    RESTARTED("read after a restart", 3),
    /** A second write would make the whole file owed. */
    RESTARTED_ALONE("one is read after a restart", 1),
    WITHOUT_WAL("one is read when its WAL is gone", 1);

    private final String words;
    private final int writes;

    Reading(String words, int writes) {
      this.words = words;
      this.writes = writes;
    }
  }

  @Override
  public String work() {
    return "A write with a row past its TTL, then %sgood ones; %s"
        .formatted(start.words, reading.words);
  }

  @Override
  public Setup setup() {
    return mode == Mode.CONSENSUS ? Setup.PLAIN : Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (start == Start.BETWEEN_WITH_HISTORY) {
      new Operator(bench).startFromBeginning();
    }
    String device = bench.region("a");
    bench.sql().execute("set ttl to %s %d".formatted(device, TTL_MS));
    String topic = bench.topic(mode);
    Consumer consumer = Consumer.pull(bench.settings("reader").attentive());
    if (start == Start.BEFORE) {
      bench.subscribe(consumer, topic);
    }

    long now = System.currentTimeMillis();
    findings.expect(
        "the first write is accepted", insert(bench, device, now - 2 * TTL_MS, now), false);
    findings.expect("its rows that are stored", Writer.readBack(bench.sql(), device).size(), 1);
    if (start != Start.BEFORE) {
      // It reaches the WAL's file meanwhile.
      Wait.sleep(Bench.QUIET);
      bench.subscribe(consumer, topic);
    }
    if (reading != Reading.REPLAYED) {
      commitWhatComes(consumer);
      findings.expect("lag after it", bench.awaitLag(topic, 0), 0);
    }
    if (mode != Mode.CONSENSUS) {
      // The ConfigNode collects a pipe's progress meanwhile.
      Wait.sleep(Bench.QUIET.multipliedBy(3));
    }
    List<Row> rows = new ArrayList<>();
    for (long time = now + 1; time <= now + reading.writes; time++) {
      if (insert(bench, device, time, time + 10)) {
        rows.add(new Row(device, time, Arrays.hashCode(VALUE)));
        rows.add(new Row(device, time + 10, Arrays.hashCode(VALUE)));
      }
    }

    Ledger good = new Ledger();
    good.expect(rows);
    switch (reading) {
      case LIVE -> {}
      case REPLAYED -> consumer.seekToBeginning(topic);
      case RESTARTED, RESTARTED_ALONE -> bench.node().stop();
      case WITHOUT_WAL ->
          DamagedWal.stopAndDelete(bench, Region.of(bench.cluster(), device).database());
    }
    bench.cluster().revive();
    Passes.drain(bench, consumer, good);
    findings.expect("rows acknowledged", good.written(), 2 * reading.writes);
    findings.expect("of those, never came", good.missing(), 0);
    if (reading == Reading.WITHOUT_WAL) {
      findings.expect("a backfill sent them", new Operator(bench).backfilledRows() > 0, true);
    }
  }

  private static void commitWhatComes(Consumer consumer) {
    List<Delivery> some;
    do {
      // It outlasts the WAL's delay.
      some = consumer.poll(Bench.QUIET.multipliedBy(2));
      consumer.commit(some);
    } while (!some.isEmpty());
  }

  private static boolean insert(Bench bench, String device, long time, long otherTime) {
    try {
      bench
          .sql()
          .execute(
              "insert into %s(time, v) values (%d, X'%s'), (%4$d, X'%3$s')"
                  .formatted(device, time, HexFormat.of().formatHex(VALUE), otherTime));
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }
}
