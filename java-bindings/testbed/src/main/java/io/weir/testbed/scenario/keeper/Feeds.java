package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import java.util.List;
import java.util.function.Function;

/** A topic of each kind. What they agree on is given once. */
record Feeds(Bench bench, List<Feed> all) {
  static final int ROWS = 100;

  Feeds(Bench bench) {
    this(bench, BothKinds.MODES.stream().map(mode -> new Feed(bench, mode)).toList());
  }

  String[] topics() {
    return all.stream().map(feed -> feed.topic).toArray(String[]::new);
  }

  /** Writes one entry of each. */
  void write() {
    all.forEach(feed -> feed.write(ROWS));
  }

  /** Has a consumer read all that is written, one entry more of each, and close. */
  void readAndClose(String name) {
    Consumer consumer = bench.consumer(name, topics());
    write();
    bench.drainFully(consumer);
    consumer.close();
  }

  String each(Function<Feed, Object> reading) {
    return String.join(" and ", all.stream().map(reading).map(String::valueOf).distinct().toList());
  }
}
