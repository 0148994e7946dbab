package io.weir.testbed.scenario.backfill;

import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A part of a backlog is gone from the WAL, and still in the database. */
public record DamagedWal(List<Damage> damages, boolean running) implements Scenario {
  /** What happens to the WAL. */
  public enum Damage {
    CUT_SHORT,
    OVERWRITTEN,
    DELETED,
    /** By IoTDB itself, which has subscription off without the agent. */
    FREED_WITHOUT_AGENT
  }

  /** More than a queue reads ahead, so that a running one has yet to come to the damage. */
  private static final int ENTRIES = 6_000;

  private static final int COMMITTED = 100;

  @Override
  public String work() {
    return "A WAL with a backlog is %s while the node %s"
        .formatted(
            damages.toString().toLowerCase(Locale.ROOT).replace('_', ' '),
            running ? "runs" : "is down");
  }

  @Override
  public Setup setup() {
    return running ? Setups.STEPWISE : Scenario.super.setup();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = damages.stream().map(one -> bench.region("a" + one.ordinal())).toList();
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    devices.forEach(device -> bench.write(device, COMMITTED, Long.BYTES));
    reader.drain();
    bench.flush();
    Wait.sleep(Loaded.STORED);
    if (running) {
      devices.forEach(device -> bench.writeEntries(device, ENTRIES, Long.BYTES));
      bench.flush();
    }
    List<String> databases =
        devices.stream().map(device -> Region.of(bench.cluster(), device).database()).toList();
    List<Integer> firstFiles =
        databases.stream().map(one -> bench.node().walFiles(one).size() - 1).toList();
    for (int round = 0; round < 3; round++) {
      devices.forEach(device -> bench.writeEntries(device, 100, Bench.KIB));
      bench.flush();
    }
    if (!running) {
      bench.node().stop();
    }
    for (int index = 0; index < damages.size(); index++) {
      List<Path> files = bench.node().walFiles(databases.get(index));
      damage(bench, damages.get(index), files.subList(firstFiles.get(index), files.size() - 1));
    }
    if (!running) {
      bench.restart(bench.cluster().side());
    }
    devices.forEach(device -> bench.write(device, 10, Long.BYTES));
    reader.drainFully();
    // A running queue has delivered some of the file that the backfill then starts with.
    reader.expectAll(running ? (long) ENTRIES * damages.size() : 0, findings);
  }

  private static void damage(Bench bench, Damage damage, List<Path> files) {
    Path largest =
        files.stream().max(Comparator.comparing(file -> file.toFile().length())).orElseThrow();
    try (RandomAccessFile file = new RandomAccessFile(largest.toFile(), "rw")) {
      switch (damage) {
        case CUT_SHORT -> file.setLength(file.length() / 2);
        case OVERWRITTEN -> {
          byte[] junk = new byte[4 * Bench.KIB];
          Arrays.fill(junk, (byte) 0x7f);
          file.seek(file.length() / 2);
          file.write(junk);
        }
        case DELETED -> Files.delete(largest);
        case FREED_WITHOUT_AGENT -> {
          bench.cluster().tryRestart(bench.node(), List.of());
          bench.reconnect();
          bench.flush();
          bench.await(() -> !Files.exists(largest));
          bench.node().stop();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
