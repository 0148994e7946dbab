package io.weir.testbed.scenario;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A database with enough devices for each of the Regions that {@link Setups#REGIONS} sets. */
public final class Fleet {
  public static final int ROWS_IN_ENTRY = 10;
  private static final int DEVICES_PER_REGION = 12;

  private final Bench bench;
  private final List<String> devices;

  public Fleet(Bench bench, String name, int regions) {
    this.bench = bench;
    String database = bench.database(name);
    devices =
        IntStream.range(0, regions * DEVICES_PER_REGION)
            .mapToObj(number -> database + ".d" + number)
            .toList();
    devices.forEach(bench::seed);
  }

  public List<String> devices() {
    return devices;
  }

  /** Writes ten rows to each device. */
  public void writeRound() {
    devices.forEach(device -> bench.write(device, ROWS_IN_ENTRY, Long.BYTES));
  }

  /** Writes a round, and returns the Regions from which each consumer received it. */
  public Map<String, Set<String>> measureOwners() {
    bench.ledger().forgetReaders();
    writeRound();
    bench.awaitRows();
    return bench.ledger().regionsByConsumer();
  }

  public static int mostRegions(Map<String, Set<String>> owners) {
    return owners.values().stream().mapToInt(Set::size).max().orElse(0);
  }
}
