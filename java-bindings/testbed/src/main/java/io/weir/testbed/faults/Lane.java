package io.weir.testbed.faults;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One Region, which is a database of its own, with its topics and the loads that write to it. */
final class Lane {
  /** A load, its pause after each call, and the entries that IoTDB has acknowledged to it. */
  record Source(Style style, Load load, Duration pause, List<History.Entry> entries) {}

  private static final int BULK_ROWS = 600;
  private static final int BULK_BYTES = 20_000;

  private final Bench bench;
  private final History history;
  private final String name;
  private final Mode mode;
  private final int devices;
  private final Region region;
  private final Source bulk;
  private final List<Source> sources = new ArrayList<>();
  private final List<Topic> topics = new ArrayList<>();

  Lane(Bench bench, History history, String name, Mode mode, int devices) {
    this.bench = bench;
    this.history = history;
    this.name = name;
    this.mode = mode;
    this.devices = devices;
    region = new Region(bench.cluster(), bench.database(name));
    bulk = source(Style.ALIGNED_RECORDS, new Load.Shape(devices, 1, BULK_BYTES), Duration.ZERO);
  }

  /** Adds a load with that many rows for each device in a call. They take the nodes in turn. */
  Lane writtenBy(Style style, int rows, Duration pause) {
    Source source = source(style, new Load.Shape(devices, rows), pause);
    List<Node> nodes = bench.cluster().dataNodes();
    source.load.through(nodes.get(sources.size() % nodes.size()));
    sources.add(source);
    return this;
  }

  Lane withOneTopic() {
    addTopic(name, "**", loads().flatMap(load -> load.devices().stream()));
    return this;
  }

  /** Each topic has one device of each load. */
  Lane withManyTopics() {
    IntStream.range(0, devices)
        .forEach(
            number ->
                addTopic(
                    name + number,
                    "*.d" + number + ".*",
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

  /** Waits for that many calls of each load that is writing without a pause. */
  void awaitCalls(int count) {
    sources.stream()
        .filter(source -> source.load.isRunning() && source.pause.isZero())
        .forEach(source -> source.load.awaitCalls(count, bench.patience()));
  }

  /** Writes more than the WAL retains. */
  void writeBulk() {
    bulk.load.start().awaitCalls(BULK_ROWS / devices, bench.patience());
    bulk.load.stop();
  }

  List<Row> acknowledged() {
    return loads().flatMap(load -> load.acknowledged().stream()).toList();
  }

  long unacknowledgedRows() {
    return loads().mapToLong(load -> load.unacknowledged().size()).sum();
  }

  private Stream<Load> loads() {
    return Stream.concat(Stream.of(bulk), sources.stream()).map(Source::load);
  }

  private void addTopic(String topic, String path, Stream<String> covered) {
    Set<String> own = covered.collect(Collectors.toSet());
    topics.add(new Topic(bench.topic(topic, mode, region.database() + "." + path), own));
  }

  private Source source(Style style, Load.Shape shape, Duration pause) {
    List<History.Entry> entries = new CopyOnWriteArrayList<>();
    Load load =
        new Load(
            bench.cluster(),
            style,
            region.database(),
            shape,
            call -> {
              History.Entry entry = history.write(call.rows(), call.acknowledged());
              if (call.acknowledged()) {
                entries.add(entry);
              }
            });
    bench.atEnd(load::close);
    return new Source(style, load, pause, entries);
  }
}
