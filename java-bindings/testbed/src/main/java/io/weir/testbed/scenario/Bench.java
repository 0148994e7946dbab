package io.weir.testbed.scenario;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What one run of a scenario works with: databases, topics and a consumer group of its own. */
public final class Bench {
  public static final int KIB = 1 << 10;
  public static final int MIB = 1 << 20;

  /** How long a consumer polls to see that nothing comes. It outlasts the host's batch delay. */
  public static final Duration QUIET = Duration.ofSeconds(2);

  private record Undo(boolean tableModel, String statement) {}

  private final Cluster cluster;
  private final Duration patience;
  private final String id = "r" + Long.toString(System.currentTimeMillis(), 36);
  private final Ledger ledger = new Ledger();
  private final Writer writer = new Writer();
  private final Deque<Runnable> localCleanUp = new ArrayDeque<>();
  private final Set<Undo> undoFirst = new LinkedHashSet<>();
  private final Set<Undo> undoLast = new LinkedHashSet<>();
  private final long nacksBefore;
  private Sql sql;

  /** Patience is how long to go without progress before a result is taken as final. */
  public Bench(Cluster cluster, Duration patience) {
    this.cluster = cluster;
    this.patience = patience;
    this.sql = new Sql(cluster.dataNode());
    this.nacksBefore = Readings.nacks(cluster.dataNode());
  }

  public Cluster cluster() {
    return cluster;
  }

  public Node node() {
    return cluster.dataNode();
  }

  public Sql sql() {
    return sql;
  }

  public Ledger ledger() {
    return ledger;
  }

  public Duration patience() {
    return patience;
  }

  public String group() {
    return id;
  }

  /** The path above all of this run's databases. */
  public String root() {
    return "root." + id;
  }

  /** Creates a database and returns its path. Its Regions appear with its first rows. */
  public String database(String name) {
    String path = root() + "." + name;
    sql.execute("create database " + path);
    undoLast.add(new Undo(false, "delete database " + root() + ".**"));
    return path;
  }

  /** Creates a database (one Region, unless set up otherwise), and returns a device in it. */
  public String region(String name) {
    String device = database(name) + ".d";
    writer.seed(sql, device);
    return device;
  }

  public void seed(String device) {
    writer.seed(sql, device);
  }

  /** Creates a topic over all of this run's databases. */
  public String topic(Mode mode) {
    return topic("all", mode, root() + ".**");
  }

  /** Creates a topic and returns its full name. Attributes are keys and values in turn. */
  public String topic(String name, Mode mode, String path, String... attributes) {
    return createTopic(sql, name, mode, "'path'='" + path + "'", attributes);
  }

  /** Creates a database of the table model, and returns its name. */
  public String tableDatabase(String name) {
    String database = id + "_" + name;
    try (Sql tables = Sql.forTables(cluster.answering().get(0))) {
      tables.execute("create database " + database);
    }
    undoLast.add(new Undo(true, "drop database " + database));
    return database;
  }

  /** Creates a topic over a database of the table model. */
  public String tableTopic(String name, Mode mode, String database, String... attributes) {
    try (Sql tables = Sql.forTables(cluster.answering().get(0))) {
      return createTopic(tables, name, mode, "'database'='" + database + "'", attributes);
    }
  }

  private String createTopic(
      Sql session, String name, Mode mode, String scope, String... attributes) {
    String topic = name + "_" + id;
    StringBuilder with = new StringBuilder("%s,'mode'='%s'".formatted(scope, mode.attribute()));
    for (int at = 0; at < attributes.length; at += 2) {
      with.append(",'%s'='%s'".formatted(attributes[at], attributes[at + 1]));
    }
    session.execute("create topic " + topic + " with (" + with + ")");
    undoFirst.add(new Undo(session != sql, "drop topic if exists " + topic));
    return topic;
  }

  /** A load on that database whose acknowledged rows a consumer is to receive. */
  public Load load(Style style, String database, Load.Shape shape) {
    Load load = new Load(cluster, style, database, shape, ledger::enter);
    atEnd(load::close);
    return load;
  }

  /** Writes one tablet whose rows a consumer is to receive. */
  public List<Row> write(String device, int rows, int valueBytes) {
    List<Row> written = writeUnexpected(device, rows, valueBytes);
    ledger.expect(written);
    return written;
  }

  /** Writes that many WAL entries of one row each. */
  public List<Row> writeEntries(String device, int entries, int valueBytes) {
    return IntStream.range(0, entries)
        .mapToObj(entry -> write(device, 1, valueBytes).get(0))
        .toList();
  }

  /** Writes one tablet whose rows no consumer is to receive. */
  public List<Row> writeUnexpected(String device, int rows, int valueBytes) {
    return writer.write(sql, device, rows, valueBytes);
  }

  /** Writes rows that a consumer is to receive to a table with one BLOB field. */
  public List<Row> writeTable(Sql tables, String database, String table, int rows) {
    List<Row> written = writer.writeTable(tables, database, table, rows);
    ledger.expect(written);
    return written;
  }

  /** Closes the open TsFiles, which is when the released host publishes their rows. */
  public void flush() {
    sql.execute("flush");
  }

  public ConsumerSettings settings(String consumer) {
    return new ConsumerSettings(
        cluster.dataNodes().stream().map(Node::clientPort).toList(),
        group(),
        consumer,
        cluster.folder().resolve("downloads"));
  }

  public Consumer consumer(String name, String... topics) {
    return consumer(settings(name), topics);
  }

  public Consumer consumer(ConsumerSettings settings, String... topics) {
    return subscribe(Consumer.pull(settings), topics);
  }

  public Consumer subscribe(Consumer consumer, String... topics) {
    atEnd(consumer::close);
    consumer.subscribe(topics);
    return consumer;
  }

  /** Enters the rows in the ledger, and commits them. */
  public void accept(Consumer consumer, List<Delivery> deliveries) {
    deliveries.forEach(one -> ledger.receive(consumer.name(), one.region(), one.rows()));
    consumer.commit(deliveries);
  }

  /** Polls until some rows arrive, and does not commit them. Events without rows are committed. */
  public List<Delivery> read(Consumer consumer) {
    long start = System.nanoTime();
    for (Duration left = patience; left.toSeconds() > 0; left = patience.minus(Wait.since(start))) {
      List<Delivery> deliveries = consumer.poll(left);
      if (Delivery.rowCount(deliveries) > 0) {
        return deliveries;
      }
      consumer.commit(deliveries);
    }
    return List.of();
  }

  /** The same until as many rows have arrived as are missing, or none comes. */
  public List<Delivery> readAll(Consumer consumer) {
    List<Delivery> all = new ArrayList<>();
    List<Delivery> more;
    do {
      more = read(consumer);
      all.addAll(more);
    } while (!more.isEmpty() && Delivery.rowCount(all) < ledger.missing());
    return all;
  }

  /** Polls and commits until no row is missing, or none comes. */
  public void drain(Consumer consumer) {
    drainUntil(consumer, 0);
  }

  /** Polls and commits until only that many rows are missing, or none comes. */
  public void drainUntil(Consumer consumer, long missing) {
    long lastProgress = System.nanoTime();
    while (ledger.missing() > missing && Wait.since(lastProgress).compareTo(patience) < 0) {
      long before = ledger.missing();
      List<Delivery> deliveries = read(consumer);
      if (deliveries.isEmpty()) {
        return;
      }
      accept(consumer, deliveries);
      if (ledger.missing() < before) {
        lastProgress = System.nanoTime();
      }
    }
  }

  /** Drains, then polls a little longer so that repeated rows show. */
  public void drainFully(Consumer consumer) {
    drain(consumer);
    accept(consumer, consumer.poll(QUIET));
  }

  /** Waits while consumers in other threads receive the missing rows. */
  public void awaitRows() {
    Wait.whileFalling(patience, ledger::missing);
  }

  public boolean await(Supplier<Boolean> condition) {
    return Wait.until(patience, condition);
  }

  /** The reading once it is the wanted one, or else when patience ends. */
  public <T> T awaitReading(Supplier<T> read, Predicate<T> wanted) {
    return Wait.until(patience, read, wanted);
  }

  /** The same for a reading of Weir's status of a topic; null on stock, which has no status. */
  public <T> T awaitStatus(
      String topic, Function<List<Status.Queue>, T> read, Predicate<T> wanted) {
    return cluster.side() == Side.STOCK
        ? null
        : awaitReading(() -> read.apply(Status.of(node()).queues(topic)), wanted);
  }

  /** The same for the topic's lag over all its Regions; null too while one is unknown. */
  public Long awaitLag(String topic, long wanted) {
    return awaitStatus(
        topic,
        queues ->
            queues.isEmpty() || queues.stream().anyMatch(queue -> queue.lag() == null)
                ? null
                : queues.stream().mapToLong(Status.Queue::lag).sum(),
        lag -> lag != null && lag == wanted);
  }

  /** The failed deliveries that Weir has counted in this run's group; stock counts none. */
  public Long failures() {
    return cluster.side() == Side.STOCK
        ? Long.valueOf(0)
        : Status.of(node()).group(group()).orElseThrow().failures();
  }

  /** The nacks on the first DataNode since this run began. */
  public long nacks() {
    return Readings.nacks(node()) - nacksBefore;
  }

  /** {@code kill -9}s the first DataNode and starts it again. */
  public void restart(Side side) {
    cluster.restart(node(), side);
    reconnect();
  }

  /** Waits until an attentive consumer has found its restarted DataNode again. */
  public void awaitReconnection(Consumer consumer) {
    await(
        () -> {
          try {
            accept(consumer, consumer.poll(QUIET));
            return true;
          } catch (IllegalStateException notYet) {
            return false;
          }
        });
  }

  /** Opens a new session, after a DataNode has gone or been restarted. */
  public void reconnect() {
    sql.close();
    sql = new Sql(cluster.answering().get(0));
  }

  /** Has that done when the run ends, last first. */
  public void atEnd(Runnable step) {
    localCleanUp.push(step);
  }

  /** The host keeps the subscription of a consumer that died, until one of that name closes. */
  public void closeAtEnd(String consumer) {
    atEnd(
        () -> {
          if (!cluster.isStopped()) {
            Consumer.pull(settings(consumer)).close();
          }
        });
  }

  /** Ends the run's threads and consumers. */
  public void stop() {
    while (!localCleanUp.isEmpty()) {
      localCleanUp.pop().run();
    }
  }

  /** Stops the run, and leaves the cluster as it found it. */
  public void cleanUp() {
    cluster.revive();
    stop();
    sql.close();
    undoFirst.addAll(undoLast);
    for (Undo undo : undoFirst) {
      try (Sql session = undo.tableModel ? Sql.forTables(node()) : new Sql(node())) {
        session.execute(undo.statement);
      } catch (IllegalStateException e) {
        System.err.println("    left behind: " + e.getMessage());
      }
    }
  }
}
