package io.weir.testbed.scenario;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A consensus topic and a pipe topic, each over a Region of its own. */
public final class BothKinds {
  public static final List<Mode> MODES = List.of(Mode.CONSENSUS, Mode.LIVE);
  public static final int ROWS = 100;

  /** The topic attribute of 2.0.12 that stands in for the node's lease. */
  public static final String LEASE = "recycle-uncommitted-event-interval-ms";

  private final Bench bench;
  private final Map<Mode, String> devices = new EnumMap<>(Mode.class);
  private final List<String> topics = new ArrayList<>();

  public BothKinds(Bench bench, String... attributes) {
    this.bench = bench;
    for (Mode mode : MODES) {
      String device = bench.region(mode.kind());
      devices.put(mode, device);
      topics.add(
          bench.topic(mode.kind(), mode, bench.root() + "." + mode.kind() + ".**", attributes));
    }
  }

  public String[] topics() {
    return topics.toArray(String[]::new);
  }

  /** Writes what becomes one event of each topic. */
  public void write() {
    devices.values().forEach(device -> bench.write(device, ROWS, Long.BYTES));
    bench.flush();
  }

  /** Writes likewise, and has the consumer read both events without a commit. */
  public List<Delivery> writeAndHold(Consumer consumer) {
    write();
    List<Delivery> held = new ArrayList<>();
    bench.await(
        () -> {
          held.addAll(bench.read(consumer));
          return MODES.stream().noneMatch(mode -> of(mode, held).isEmpty());
        });
    return held;
  }

  /** Those of the events that hold rows of that topic. */
  public List<Delivery> of(Mode mode, List<Delivery> deliveries) {
    return deliveries.stream()
        .filter(one -> one.rows().stream().anyMatch(row -> isOf(mode, row)))
        .toList();
  }

  public long missing(Mode mode) {
    return bench.ledger().missingRows().stream().filter(row -> isOf(mode, row)).count();
  }

  private boolean isOf(Mode mode, Row row) {
    return row.device().equals(devices.get(mode));
  }
}
