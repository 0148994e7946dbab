package io.weir.benchmarks;

import static io.weir.benchmarks.KafkaAssignor.STICKY;
import static io.weir.benchmarks.KafkaAssignor.UNIFORM;
import static io.weir.benchmarks.Row.number;
import static io.weir.benchmarks.Row.time;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Measures Weir and each peer, prints the tables, and writes {@code bench.json} and its chart. */
public final class Main {
  /** Rounds lie minutes apart, so that a busy minute of the machine does not decide a ratio. */
  private static final int ROUNDS = 3;

  private final Map<List<?>, Score> scores = new HashMap<>();
  private final List<Row> rows = new ArrayList<>();
  private final List<String> comparisons = new ArrayList<>();
  private final List<String> findings = new ArrayList<>();

  private Main() {}

  /** The one argument is the folder to write to. */
  public static void main(String[] arguments) throws RunnerException, IOException {
    Main main = new Main();
    for (int round = 1; round <= ROUNDS; round++) {
      System.out.printf("Round %d of %d; each takes under 3 minutes.%n", round, ROUNDS);
      main.measureRound();
    }
    System.out.printf(
        "%n%-20s %-28s %14s %14s %8s %7s%n", "case", "peer", "Weir", "peer", "ratio", "target");
    main.comparisons.forEach(System.out::println);
    System.out.println();
    main.findings.forEach(System.out::println);
    printQuality();
    main.write(Path.of(arguments[0]));
  }

  private void measureRound() throws RunnerException {
    List.of(rows, comparisons, findings).forEach(List::clear);
    polls();
    assignments();
    queues();
  }

  /** Measures once more, and returns the iterations of all rounds so far. */
  private Score score(Class<?> benchmark, String method, String... parameters)
      throws RunnerException {
    List<?> key = List.of(benchmark, method, List.of(parameters));
    return scores.merge(key, Score.of(benchmark, method, parameters), Score::and);
  }

  /** The slower assignor decides no target and takes long, so it is measured in one round only. */
  private Score sticky(Class<?> benchmark, String... parameters) throws RunnerException {
    Score known = scores.get(List.of(benchmark, "kafka", List.of(parameters)));
    return known != null ? known : score(benchmark, "kafka", parameters);
  }

  private void polls() throws RunnerException {
    Score small = score(PollBenchmark.class, "weir", "size=40");
    Score large = score(PollBenchmark.class, "weir", "size=1000");
    String peer = "ConsensusSubscriptionBroker";
    compare("poll-40", peer, small, score(PollBenchmark.class, "stock", "size=40"), 200);
    compare("poll-1000", peer, large, score(PollBenchmark.class, "stock", "size=1000"), 5_000);
    compare(
        "poll-floor", "one empty JNI call", small, score(PollBenchmark.class, "emptyCall"), 0.025);
    growth("poll, 40 to 1,000", small, large);
    growth("poll, 1,000 to 10,000", large, score(PollBenchmark.class, "weir", "size=10000"));
    threads("two groups", small, score(PollBenchmark.class, "twoGroups"));
    threads("one group", small, score(PollBenchmark.class, "oneGroup"));
    findings.add("Java heap for one poll: " + number(small.heapBytes()) + " bytes");
  }

  private void assignments() throws RunnerException {
    for (int topics : new int[] {1, 1_000}) {
      String name = topics == 1 ? "join-1-topic" : "join-1000-topics";
      String shape = "topics=" + topics;
      Score weir = score(JoinBenchmark.class, "weir", shape);
      compare(
          name, UNIFORM, weir, score(JoinBenchmark.class, "kafka", shape), topics == 1 ? 500 : 20);
      compare(name, STICKY, weir, sticky(JoinBenchmark.class, shape, "peer=" + STICKY), 0);
      growth(
          name + ", ten times the consumers and Regions",
          weir,
          score(JoinBenchmark.class, "weir", shape, "consumers=100000"));
    }
    Score mixed = score(MixedJoinBenchmark.class, "weir");
    for (String peer : List.of(UNIFORM, MixedJoinBenchmark.RANGE)) {
      compare(
          "join-mixed", peer, mixed, score(MixedJoinBenchmark.class, "kafka", "peer=" + peer), 20);
    }
    Score weir = score(FreshBenchmark.class, "weir");
    compare("fresh", UNIFORM, weir, score(FreshBenchmark.class, "kafka"), 2);
    compare("fresh", STICKY, weir, sticky(FreshBenchmark.class, "peer=" + STICKY), 0);
  }

  private void queues() throws RunnerException {
    Score weir = score(QueueBenchmark.class, "weir");
    Score plain = score(QueueBenchmark.class, "plain");
    String peer = "plain Java queue";
    compare("queue-cycle", peer, weir, plain, 5);
    compare("queue-cycle-16", peer, score(SpreadBenchmark.class, "ofFour"), plain, 3);
    compare("queue-cycle-16-deep", peer, score(SpreadBenchmark.class, "ofSixtyFour"), plain, 0);
    compare("broker-cycle", peer, score(BrokerBenchmark.class, "oneByOne"), plain, 1);
    compare("broker-cycle-batch", peer, score(BrokerBenchmark.class, "inBatches"), plain, 3);
    Score keys = score(KeyBenchmark.class, "weir");
    compare("key-cycle", KeyBenchmark.PEER, keys, score(KeyBenchmark.class, "peer"), 3);
    Score deep = score(QueueBenchmark.class, "weir", "backlog=640000");
    growth("queue-cycle, no backlog to 640,000", weir, deep);
    findings.add("Java heap for one event's cycle: " + number(weir.heapBytes()) + " bytes");
  }

  private static void printQuality() {
    System.out.printf(
        "%n%-34s %-26s %7s %13s %13s%n",
        "run", "assignor", "moves", "total spread", "topic spread");
    printQuality(
        "2 topics of 18, a ninth joins",
        new Shape(2, 18),
        List.of(Shape.consumers(8), Shape.consumers(9)));
    List<List<String>> run = Quality.joinsAndLeaves(20, 1_000, 1);
    printQuality("1 topic of 200, 1,000 changes", new Shape(1, 200), run);
    printQuality("10 topics of 20, 1,000 changes", new Shape(10, 20), run);
    for (String peer : List.of(UNIFORM, STICKY)) {
      int worse =
          Quality.stepsWhereWeirMovesMore(KafkaAssignor.named(peer, new Shape(1, 200)), run);
      System.out.printf(
          "On one topic, from the same assignment, Weir moved more than %s at %d changes%n",
          peer, worse);
    }
  }

  private static void printQuality(String name, Shape shape, List<List<String>> run) {
    for (String assignor : List.of("Weir", UNIFORM, STICKY)) {
      Quality quality =
          assignor.equals("Weir")
              ? Quality.ofWeir(shape, run)
              : Quality.of(KafkaAssignor.named(assignor, shape), shape, run);
      System.out.printf(
          "%-34s %-26s %7d %13d %13d%n",
          name, assignor, quality.moves(), quality.totalSpread(), quality.topicSpread());
    }
  }

  private void compare(String name, String peer, Score weir, Score other, double target) {
    Row row = Row.of(name, peer, weir.nanos(), other.nanos());
    rows.add(row);
    String verdict =
        target == 0
            ? ""
            : String.format("%7s %s", number(target), row.ratio() >= target ? "met" : "MISSED");
    comparisons.add(
        String.format(
            "%-20s %-28s %14s %14s %8s %s",
            name, peer, weir.withSpread(), other.withSpread(), number(row.ratio()), verdict));
  }

  private void growth(String what, Score small, Score large) {
    findings.add(
        String.format(
            "Growth of %s: %s to %s, %s times",
            what, time(small.nanos()), time(large.nanos()), number(large.nanos() / small.nanos())));
  }

  private void threads(String where, Score one, Score two) {
    findings.add(
        String.format(
            "Two threads on %s: %s times the polls of one thread",
            where, number(2 * one.nanos() / two.nanos())));
  }

  private void write(Path folder) throws IOException {
    Gson gson = new GsonBuilder().setPrettyPrinting().create();
    Path json = Files.writeString(folder.resolve("bench.json"), gson.toJson(rows) + "\n");
    Row[] written = gson.fromJson(Files.readString(json), Row[].class);
    Files.writeString(folder.resolve("bench.svg"), Chart.of(List.of(written)));
  }
}
