package io.weir.testbed.faults;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One Region, which is a database of its own, with its topics and the loads that write to it. */
final class Lane {
  /**
   * A load, whether it can write without a pause, and the entries that IoTDB has acknowledged to
   * it.
   */
  record Source(Style style, Load load, boolean fast, List<History.Entry> entries) {}

  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final Duration CROWDED_PAUSE = Duration.ofSeconds(1);
  private static final int BULK_CALL_BYTES = 512 * Bench.KIB;
  private static final int FILE_ROWS = 50;

  private final Bench bench;
  private final History history;
  private final String name;
  private final Mode mode;
  private final int devices;
  private final Region region;
  private final String regionId;
  private final Source bulk;
  private final List<Source> sources = new ArrayList<>();
  private final List<Topic> topics = new ArrayList<>();
  private int files;

  private Lane(Bench bench, History history, String name, Mode mode, int devices, Style bulkStyle) {
    this.bench = bench;
    this.history = history;
    this.name = name;
    this.mode = mode;
    this.devices = devices;
    region =
        new Region(
            bench.cluster(),
            bulkStyle.isTableModel() ? bench.tableDatabase(name) : bench.database(name));
    bulk = source("bulk", bulkStyle, new Load.Shape(devices, 1, BULK_CALL_BYTES / devices), true);
    regionId = region.id();
  }

  static Lane ofTree(Bench bench, History history, String name, Mode mode, int devices) {
    return new Lane(bench, history, name, mode, devices, Style.ALIGNED_RECORDS);
  }

  static Lane ofTables(Bench bench, History history, String name, Mode mode, int devices) {
    return new Lane(bench, history, name, mode, devices, Style.TABLE_TABLET);
  }

  /** Adds a load with that many rows for each device in a call. They take the nodes in turn. */
  Lane writtenBy(Style style, int rows) {
    return add(style, rows, false);
  }

  Lane writtenFastBy(Style style, int rows) {
    return add(style, rows, true);
  }

  private Lane add(Style style, int rows, boolean fast) {
    Source source = source(style.word(), style, new Load.Shape(devices, rows), fast);
    List<Node> nodes = bench.cluster().dataNodes();
    source.load.through(nodes.get(sources.size() % nodes.size()));
    sources.add(source);
    return this;
  }

  Lane withOneTopic() {
    String topic =
        bulk.style.isTableModel()
            ? bench.tableTopic(name, mode, region.database())
            : bench.topic(name, mode, region.database() + ".**");
    addTopic(topic, loads().flatMap(load -> load.devices().stream()));
    return this;
  }

  /** Each topic has one device of each load. */
  Lane withManyTopics() {
    IntStream.range(0, devices)
        .forEach(
            number ->
                addTopic(
                    bench.topic(name + number, mode, region.database() + ".*.d" + number + ".*"),
                    loads().map(load -> load.devices().get(number))));
    return this;
  }

  Mode mode() {
    return mode;
  }

  Region region() {
    return region;
  }

  List<Source> sources() {
    return sources;
  }

  List<Topic> topics() {
    return topics;
  }

  /** Each topic reads the whole WAL for itself, so a call costs much where there are many. */
  void start() {
    Duration pause = topics.size() > 1 ? CROWDED_PAUSE : PAUSE;
    sources.forEach(source -> source.load.start(pause));
  }

  void hurry(int calls) {
    sources.stream().filter(Source::fast).forEach(source -> source.load.hurry(calls));
  }

  /** Waits for that many calls of the fast load, if it is writing. */
  void awaitCalls(int count) {
    sources.stream()
        .filter(source -> source.load.isRunning() && source.fast)
        .forEach(source -> source.load.awaitCalls(count, bench.patience()));
  }

  void writeBulk(int mib) {
    long wanted = bulk.entries.size() + (long) mib * Bench.MIB / BULK_CALL_BYTES;
    bulk.load.start();
    Wait.whileFalling(bench.patience(), () -> wanted - bulk.entries.size());
    bulk.load.stop();
    if (bulk.entries.size() < wanted) {
      throw new IllegalStateException("IoTDB has not taken " + mib + " MiB for " + name);
    }
  }

  /**
   * Loads a TsFile with rows of devices that are also written to, and returns the node that took
   * it. Loads and nodes take turns. IoTDB fails a load as long as it suspects a migration.
   */
  Node loadFile() {
    Load load = sources.get(files % sources.size()).load;
    List<Node> nodes = bench.cluster().answering();
    Node through = nodes.get(files++ % nodes.size());
    return Wait.retrying(
        () -> {
          load.loadFile(through, FILE_ROWS);
          return through;
        });
  }

  List<Row> acknowledged() {
    return loads().flatMap(load -> load.acknowledged().stream()).toList();
  }

  List<Row> unacknowledged() {
    return loads().flatMap(load -> load.unacknowledged().stream()).toList();
  }

  @Override
  public String toString() {
    return "DataRegion[" + regionId + "]";
  }

  private Stream<Load> loads() {
    return Stream.concat(Stream.of(bulk), sources.stream()).map(Source::load);
  }

  private void addTopic(String topic, Stream<String> covered) {
    topics.add(new Topic(topic, covered.collect(Collectors.toSet())));
  }

  private Source source(String word, Style style, Load.Shape shape, boolean fast) {
    List<History.Entry> entries = new CopyOnWriteArrayList<>();
    Load load =
        new Load(
            bench.cluster(),
            style,
            region.database(),
            word,
            shape,
            call -> {
              String source = name + " " + word + (call.file() ? " as a file" : "");
              History.Entry entry = history.write(source, call, Instant.now());
              // A file's rows come when it is loaded, which has no order among the writes.
              if (call.acknowledged() && !call.file()) {
                entries.add(entry);
              }
            });
    bench.atEnd(load::close);
    return new Source(style, load, fast, entries);
  }
}
