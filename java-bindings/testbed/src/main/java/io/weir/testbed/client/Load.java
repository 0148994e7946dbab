package io.weir.testbed.client;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An application that writes to many devices in one style, at once or in the background. */
public final class Load implements AutoCloseable {
  /** What one call carries: that many rows for each device. */
  public record Shape(int devices, int rows, int valueBytes) {
    public Shape(int devices, int rows) {
      this(devices, rows, Long.BYTES);
    }
  }

  /** One call. The rows of one that was not acknowledged may be stored all, in part, or not. */
  public record Call(List<Row> rows, boolean acknowledged, Node through, boolean file) {}

  private static final Duration RETRY = Duration.ofMillis(200);

  private final Cluster cluster;
  private final Style style;
  private final String database;
  private final Shape shape;
  private final String name;
  private final List<String> devices;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Consumer<Call> listener;
  private long nextTime = Row.SEED_TIME + 1;
  private Node node;
  private Sql sql;
  private volatile boolean running;
  private volatile int hurriedUntil;
  private CompletableFuture<Void> background = CompletableFuture.completedFuture(null);

  /**
   * Makes IoTDB create the devices and their Regions. They are named after the style, so a database
   * takes one load of each. The listener hears of each call when it has ended.
   */
  public Load(Cluster cluster, Style style, String database, Shape shape, Consumer<Call> listener) {
    this(cluster, style, database, style.word(), shape, listener);
  }

  /** The same with that word for the devices, in place of the style's. */
  public Load(
      Cluster cluster,
      Style style,
      String database,
      String word,
      Shape shape,
      Consumer<Call> listener) {
    this.cluster = cluster;
    this.style = style;
    this.database = database;
    this.shape = shape;
    this.listener = listener;
    // A delivered row names its table, but not that table's database.
    name = style.isTableModel() ? database + "_" + word : database + "." + word;
    devices = IntStream.range(0, shape.devices).mapToObj(number -> name + ".d" + number).toList();
    node = cluster.answering().get(0);
    if (style.isTableModel()) {
      session()
          .execute(
              "create table %s(%s string tag, %s blob field)"
                  .formatted(name, Style.TAG, Writer.MEASUREMENT));
    }
    List<Point> seeds =
        devices.stream().map(device -> Point.random(device, Row.SEED_TIME, 1, random)).toList();
    // From a statement IoTDB would take the series to be text.
    Style seeding = style == Style.SQL ? Style.RECORDS : style;
    // IoTDB fails the first write that it passes on to a node that has restarted.
    Wait.retrying(
        () -> {
          seeding.send(session(), seeds);
          return seeds;
        });
  }

  public String database() {
    return database;
  }

  public List<String> devices() {
    return devices;
  }

  /** Writes through that DataNode from now on, until a call fails. Not while it is running. */
  public Load through(Node next) {
    disconnect();
    node = next;
    return this;
  }

  /** Makes that many calls without a pause. One that fails is thrown. */
  public void write(int count) {
    for (int call = 0; call < count; call++) {
      writeOnce();
    }
  }

  /**
   * Writes that many next rows of each device into a TsFile, and has that node {@code load} it. It
   * counts as a call, may run beside the others, and throws if it fails.
   */
  public void loadFile(Node through, int rows) {
    try (Sql own = connect(through)) {
      call(through, true, nextPoints(devices, rows), points -> LoadedFile.load(own, style, points));
    }
  }

  /** Writes without a pause until stopped. After a failed call it turns to the next DataNode. */
  public Load start() {
    return start(Duration.ZERO);
  }

  /** The same with that pause after each call. */
  public Load start(Duration pause) {
    if (!running) {
      running = true;
      background = CompletableFuture.runAsync(() -> run(pause), task -> new Thread(task).start());
    }
    return this;
  }

  /** Leaves the pause out for that many calls. */
  public void hurry(int count) {
    hurriedUntil = calls.size() + count;
  }

  public boolean isRunning() {
    return running;
  }

  /** Returns when the last call has ended. */
  public void stop() {
    running = false;
    background.join();
  }

  /** The same for several, whose last calls end side by side. */
  public static void stopAll(List<Load> loads) {
    loads.forEach(load -> load.running = false);
    loads.forEach(Load::stop);
  }

  /** Waits until that many more calls have been acknowledged, and says whether they were. */
  public boolean awaitCalls(int count, Duration limit) {
    long wanted = acknowledgedCalls() + count;
    return Wait.until(limit, () -> acknowledgedCalls() >= wanted);
  }

  public List<Row> acknowledged() {
    return rows(true);
  }

  public List<Row> unacknowledged() {
    return rows(false);
  }

  @Override
  public void close() {
    stop();
    disconnect();
  }

  private void run(Duration pause) {
    while (running && !cluster.isStopped()) {
      try {
        writeOnce();
        Wait.sleep(calls.size() < hurriedUntil ? Duration.ZERO : pause);
      } catch (IllegalStateException failed) {
        List<Node> nodes = cluster.dataNodes();
        through(nodes.get((nodes.indexOf(node) + 1) % nodes.size()));
        Wait.sleep(RETRY);
      }
    }
  }

  private void writeOnce() {
    writeTo(style == Style.SQL ? List.of(devices.get(calls.size() % devices.size())) : devices);
  }

  /** Makes one call, for those of its devices only. */
  public void writeTo(List<String> some) {
    Sql connected = session();
    call(node, false, nextPoints(some, shape.rows), points -> style.send(connected, points));
  }

  private synchronized List<Point> nextPoints(List<String> some, int rows) {
    List<Point> points = new ArrayList<>();
    for (String device : some) {
      for (int row = 0; row < rows; row++) {
        points.add(Point.random(device, nextTime + row, shape.valueBytes, random));
      }
    }
    nextTime += rows;
    return points;
  }

  private void call(Node through, boolean file, List<Point> points, Consumer<List<Point>> send) {
    boolean acknowledged = false;
    try {
      send.accept(points);
      acknowledged = true;
    } finally {
      Call call = new Call(Point.rows(points), acknowledged, through, file);
      calls.add(call);
      listener.accept(call);
    }
  }

  private Sql session() {
    if (sql == null) {
      sql = connect(node);
    }
    return sql;
  }

  private Sql connect(Node to) {
    return style.isTableModel() ? Sql.forTables(to, database) : new Sql(to);
  }

  private void disconnect() {
    if (sql != null) {
      sql.close();
      sql = null;
    }
  }

  private long acknowledgedCalls() {
    return calls.stream().filter(Call::acknowledged).count();
  }

  private List<Row> rows(boolean acknowledged) {
    return calls.stream()
        .filter(call -> call.acknowledged == acknowledged)
        .flatMap(call -> call.rows.stream())
        .toList();
  }
}
