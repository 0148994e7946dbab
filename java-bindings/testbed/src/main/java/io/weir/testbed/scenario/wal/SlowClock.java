package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Bookmark;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;

/**
 * Entries are stamped by the fastest clock of the cluster, and files by their own node's. A node
 * whose clock is an hour behind recovers a crashed WAL file that looks older than every commit.
 */
public record SlowClock() implements Scenario {
  private static final Duration BEHIND = Duration.ofHours(1);
  private static final int ROWS = 20;

  @Override
  public String work() {
    return "kill -9 with a backlog, on a node whose clock is an hour behind; a seek; a new group";
  }

  @Override
  public Setup setup() {
    return AcrossFiles.SMALL_FILES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    bench.writeEntries(device, ROWS, Long.BYTES);
    bench.drain(consumer);
    Bookmark middle = Bookmark.of(consumer, topic);
    List<Row> backlog = bench.writeEntries(device, ROWS, Long.BYTES);

    bench.restart(bench.cluster().side());
    bench.node().stop();
    bench.node().walFiles(Region.of(bench.cluster(), device).database()).forEach(SlowClock::age);
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());

    Ledger again = new Ledger();
    again.expect(backlog);
    middle.seekAfter(consumer);
    Passes.drain(bench, consumer, again);
    findings.expect("rows after the sought place that never came", again.missing(), 0);
    findings.expect("rows before it that came", again.foreign(), 0);

    Ledger fresh = new Ledger();
    Consumer newcomer = bench.consumer(bench.settings("new").group(bench.group() + "_new"), topic);
    fresh.expect(bench.writeUnexpected(device, 1, Long.BYTES));
    Passes.drain(bench, newcomer, fresh);
    findings.expect("new rows that a new group misses", fresh.missing(), 0);
    findings.expect("old rows that it gets", fresh.foreign(), 0);
  }

  private static void age(Path file) {
    try {
      Files.setLastModifiedTime(
          file, FileTime.from(Files.getLastModifiedTime(file).toInstant().minus(BEHIND)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
