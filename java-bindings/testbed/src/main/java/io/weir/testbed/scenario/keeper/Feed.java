package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topic of either model over a Region of its own, and the run's subscription to it. */
final class Feed {
  /** What {@code show subscriptions} says of a subscription that does not exist. */
  static final String ENDED = "ended";

  /** The same of one without consumers. */
  static final String UNATTENDED = "[]";

  /** Ample for the timeout of an attentive consumer. */
  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  private static final String TABLE = "t";

  final String topic;
  final Mode mode;
  private final Bench bench;
  private final boolean tables;

  /** A device, or a database of the table model. */
  private final String target;

  Feed(Bench bench, Mode mode) {
    this(bench, mode.kind(), mode, false);
  }

  Feed(Bench bench, String name, Mode mode, boolean tables) {
    this.bench = bench;
    this.mode = mode;
    this.tables = tables;
    if (tables) {
      target = bench.tableDatabase(name);
      execute("create table %s.%s(v blob field)".formatted(target, TABLE));
      execute("insert into %s.%s(time, v) values (0, X'00')".formatted(target, TABLE));
      topic = bench.tableTopic(name, mode, target);
    } else {
      target = bench.region(name);
      topic = bench.topic(name, mode, bench.root() + "." + name + ".**");
    }
  }

  /** Writes what becomes one entry of either kind of topic. */
  void write(int rows) {
    if (tables) {
      try (Sql sql = session()) {
        bench.writeTable(sql, target, TABLE, rows);
      }
    } else {
      bench.write(target, rows, Long.BYTES);
    }
    bench.flush();
  }

  Consumer consumer(String name) {
    return consumer(bench.settings(name));
  }

  Consumer consumer(ConsumerSettings settings) {
    return bench.subscribe(tables ? Consumer.pullTables(settings) : Consumer.pull(settings), topic);
  }

  /** The consumers, as {@code show subscriptions} lists them. */
  String consumers() {
    return subscription().map(row -> row.get("SubscribedConsumers")).orElse(ENDED);
  }

  String awaitConsumers(String wanted) {
    return bench.awaitReading(this::consumers, wanted::equals);
  }

  /** Waits until the subscription has no consumer or has ended, and says which. */
  String awaitNobody() {
    return Wait.until(TIMEOUT, this::consumers, List.of(UNATTENDED, ENDED)::contains);
  }

  Optional<String> id() {
    return subscription().map(row -> row.get("SubscriptionID"));
  }

  private Optional<Map<String, String>> subscription() {
    return subscriptions().stream().findAny();
  }

  /** Those of all groups. */
  List<Map<String, String>> subscriptions() {
    try (Sql sql = session()) {
      return sql.query("show subscriptions on " + topic);
    }
  }

  /** Whether {@code drop topic} succeeds. */
  boolean drop() {
    try {
      execute("drop topic " + topic);
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }

  void execute(String statement) {
    try (Sql sql = session()) {
      sql.execute(statement);
    }
  }

  private Sql session() {
    return tables
        ? Sql.forTables(bench.cluster().answering().get(0))
        : new Sql(bench.cluster().answering().get(0));
  }
}
