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
import java.util.Random;

/** A part of a backlog is gone from the WAL, and still in the database. */
public record DamagedWal(boolean running) implements Scenario {
  /** What happens to the WAL. */
  private enum Damage {
    CUT_SHORT,
    OVERWRITTEN,
    ALL_NOISE,
    DELETED
  }

  /** Each in a Region of its own. */
  private static final List<Damage> DAMAGES = List.of(Damage.values());

  /** More than a queue reads ahead, so that a running one has yet to come to the damage. */
  private static final int ENTRIES = 4_500;

  private static final int COMMITTED = 100;

  @Override
  public String work() {
    return "A file of a backlog is cut short, overwritten or deleted while the node "
        + (running ? "runs" : "is down");
  }

  @Override
  public Setup setup() {
    return running ? Setups.STEPWISE : Scenario.super.setup();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices =
        DAMAGES.stream().map(one -> bench.region(one.name().toLowerCase(Locale.ROOT))).toList();
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    devices.forEach(device -> bench.write(device, COMMITTED, Long.BYTES));
    reader.drain();
    bench.flush();
    Wait.sleep(Loaded.STORED);
    List<String> databases =
        devices.stream().map(device -> Region.of(bench.cluster(), device).database()).toList();
    if (running) {
      devices.forEach(device -> bench.writeEntries(device, ENTRIES, Long.BYTES));
      finishFiles(bench, databases);
    }
    List<Integer> firstFiles =
        databases.stream().map(one -> bench.node().walFiles(one).size() - 1).toList();
    devices.forEach(device -> bench.writeEntries(device, 300, Bench.KIB));
    finishFiles(bench, databases);
    devices.forEach(device -> bench.writeEntries(device, 10, Long.BYTES));
    if (!running) {
      bench.node().stop();
    }
    for (int index = 0; index < DAMAGES.size(); index++) {
      List<Path> files = bench.node().walFiles(databases.get(index));
      damage(DAMAGES.get(index), files.subList(firstFiles.get(index), files.size() - 1));
    }
    if (!running) {
      bench.restart(bench.cluster().side());
    }
    devices.forEach(device -> bench.write(device, 10, Long.BYTES));
    reader.drainFully();
    findings.expect(
        "Regions that are filled from their files",
        bench
            .node()
            .log()
            .lines()
            .filter(line -> line.contains(bench.group()) && line.contains("is filled from"))
            .count(),
        DAMAGES.size());
    // A running queue has delivered some of the file that the backfill then starts with.
    reader.expectAll(running ? (long) ENTRIES * DAMAGES.size() : 0, findings);
  }

  /** The name of the open file, which is empty and stays, keeps the node's count of its writes. */
  public static void stopAndDelete(Bench bench, String database) {
    finishFiles(bench, List.of(database));
    bench.node().stop();
    List<Path> files = bench.node().walFiles(database);
    files.subList(0, files.size() - 1).forEach(file -> damage(Damage.DELETED, List.of(file)));
  }

  /** Stock finishes a WAL file at a flush once no memtable is left, and Weir every 5 s too. */
  private static void finishFiles(Bench bench, List<String> databases) {
    Wait.sleep(Bench.QUIET);
    for (String database : databases) {
      bench.await(
          () -> {
            bench.flush();
            List<Path> files = bench.node().walFiles(database);
            return files.get(files.size() - 1).toFile().length() < Bench.KIB;
          });
    }
  }

  private static void damage(Damage damage, List<Path> files) {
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
        case ALL_NOISE -> {
          byte[] noise = new byte[(int) file.length()];
          new Random(1).nextBytes(noise);
          file.write(noise);
        }
        case DELETED -> Files.delete(largest);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
