package io.weir.testbed;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.faults.Fault;
import io.weir.testbed.faults.Faults;
import io.weir.testbed.faults.Ordering;
import io.weir.testbed.faults.Schedule;
import io.weir.testbed.scenario.Catalog;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The testbed's command line. */
public final class Main {
  private static final String USAGE =
      """
      usage: run COMMAND [OPTIONS]
        list                  name the scenarios and their suites
        demo                  the host's faults, without and with Weir
        measure NAME...       run scenarios or suites, each side on clusters of its own
        measure NAME... --on FOLDER
                              run them on the cluster that `up` keeps in FOLDER
        up [NAME]             keep a cluster up, set up for that scenario, until Ctrl-C
        restart --on FOLDER   kill -9 its DataNodes and start them again
        faults                a seeded schedule of faults on three DataNodes, with a checker
        plan                  print that schedule, and start nothing
        chaos                 the same as faults, for a time
      options:
        --side stock|weir     only that side (`up`, `faults` and `chaos`: weir unless told)
        --patience SECONDS    how long to wait without progress (10; faults and chaos: 75)
        --seconds SECONDS     how long chaos lasts (300)
        --faults NUMBER       how many faults (30)
        --seed NUMBER         which faults, in which order (1)
        --only FAULT,...      those faults in turn, in place of the seed's
        --ordering WORD       Weir's setting under faults: key, owner, strict or none (key)
        --wal sync|async      IoTDB's WAL under faults; async loses writes at kill -9 (sync)
      The host is 2.0.12, or IOTDB_VERSION=2.0.1-beta, or the jars in the folder IOTDB_LIB.
      """;

  private Main() {}

  public static void main(String[] arguments) {
    int status;
    try {
      status = execute(parse(arguments)) ? 0 : 1;
    } catch (ParseException | IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + USAGE);
      status = 2;
    } catch (IllegalStateException | CompletionException e) {
      System.err.println(e.getMessage());
      status = 1;
    }
    // The stock client leaves threads behind.
    System.exit(status);
  }

  private static CommandLine parse(String[] arguments) throws ParseException {
    Options options = new Options();
    for (String name :
        List.of("on", "side", "patience", "seconds", "faults", "seed", "only", "ordering", "wal")) {
      options.addOption(null, name, true, null);
    }
    return new DefaultParser().parse(options, arguments);
  }

  private static boolean execute(CommandLine line) {
    List<String> words = line.getArgList();
    if (words.isEmpty()) {
      throw new IllegalArgumentException("name a command");
    }
    List<Catalog.Entry> entries = Catalog.select(words.subList(1, words.size()));
    Duration patience = Duration.ofSeconds(positive(line, "patience", 10));
    Optional<Side> side = Optional.ofNullable(line.getOptionValue("side")).map(Main::side);
    Optional<Cluster> running =
        Optional.ofNullable(line.getOptionValue("on")).map(Path::of).map(Cluster::attach);
    List<Side> sides = side.map(List::of).orElse(List.of(Side.values()));
    switch (words.get(0)) {
      case "list" -> {
        for (Catalog.Entry entry : Catalog.all()) {
          System.out.printf(
              "%-22s %-20s %s%n", entry.name(), entry.suite().label(), entry.scenario().work());
        }
      }
      case "demo" -> {
        System.out.println("The same work on " + Host.name() + ", without and with Weir:");
        List<String> names =
            Host.hasConsensusBroker()
                ? List.of("c-four", "c-one-slow", "c-large-event", "consensus-faults")
                : List.of("pipe-faults");
        return Comparison.run(Catalog.select(names), sides, patience);
      }
      case "measure" -> {
        if (entries.isEmpty()) {
          throw new IllegalArgumentException("name a scenario or a suite");
        }
        return running.isPresent()
            ? Comparison.runOn(running.get(), entries, patience)
            : Comparison.run(entries, sides, patience);
      }
      case "up" ->
          keepUp(
              entries.isEmpty() ? Setup.PLAIN : entries.get(0).scenario().setup(),
              side.orElse(Side.WEIR));
      case "restart" -> {
        Cluster cluster =
            running.orElseThrow(() -> new IllegalArgumentException("restart needs --on"));
        cluster.dataNodes().forEach(node -> cluster.restart(node, side.orElse(cluster.side())));
        describe(cluster);
      }
      case "plan" ->
          schedule(line, positive(line, "faults", 30)).lines().forEach(System.out::println);
      case "faults" -> {
        return runFaults(
            positive(line, "faults", 30), ChronoUnit.FOREVER.getDuration(), line, side);
      }
      case "chaos" -> {
        Duration length = Duration.ofSeconds(positive(line, "seconds", 300));
        return runFaults(Long.MAX_VALUE, length, line, side);
      }
      default -> throw new IllegalArgumentException("unknown command '" + words.get(0) + "'");
    }
    return true;
  }

  private static Schedule schedule(CommandLine line, long faults) {
    List<Fault> only =
        line.hasOption("only")
            ? Arrays.stream(line.getOptionValue("only").split(",", -1)).map(Fault::named).toList()
            : List.of();
    return new Schedule(positive(line, "seed", 1), faults, only);
  }

  /** The first word is the default. */
  private static String choice(CommandLine line, String option, String... words) {
    String word = line.getOptionValue(option, words[0]).strip().toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(word)) {
      throw new IllegalArgumentException(
          "--%s is one of %s, not '%s'".formatted(option, String.join(", ", words), word));
    }
    return word;
  }

  /** The patience outlasts the 60 s after which status must call a Region stalled. */
  private static boolean runFaults(
      long count, Duration length, CommandLine line, Optional<Side> side) {
    Faults faults =
        new Faults(
            schedule(line, count),
            length,
            Ordering.valueOf(
                choice(line, "ordering", "key", "owner", "strict", "none")
                    .toUpperCase(Locale.ROOT)),
            choice(line, "wal", "sync", "async"));
    return Comparison.run(
        List.of(new Catalog.Entry("faults", null, faults, List.of())),
        List.of(side.orElse(Side.WEIR)),
        Duration.ofSeconds(positive(line, "patience", 75)));
  }

  private static void keepUp(Setup setup, Side side) {
    describe(Cluster.start(setup, side));
    new CompletableFuture<Void>().join();
  }

  private static void describe(Cluster cluster) {
    for (Node node : cluster.dataNodes()) {
      System.out.printf(
          "DataNode: pid %d, port %d, log %s/log%n", node.pid(), node.clientPort(), node.folder());
    }
    System.out.println("--on " + cluster.folder());
  }

  private static Side side(String name) {
    return Arrays.stream(Side.values())
        .filter(side -> side.name().equalsIgnoreCase(name.strip()))
        .findAny()
        .orElseThrow(
            () -> new IllegalArgumentException("--side is stock or weir, not '" + name + "'"));
  }

  private static long positive(CommandLine line, String option, long otherwise) {
    String text = line.getOptionValue(option, Long.toString(otherwise)).strip();
    if (!text.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "--" + option + " needs a positive number, not '" + text + "'");
    }
    return Long.parseLong(text);
  }
}
