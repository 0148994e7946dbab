package io.weir.testbed.scenario;

import io.weir.testbed.scenario.suites.BackfillSuites;
import io.weir.testbed.scenario.suites.ClientSuites;
import io.weir.testbed.scenario.suites.ConsensusSuites;
import io.weir.testbed.scenario.suites.DeviceSuites;
import io.weir.testbed.scenario.suites.KeeperSuites;
import io.weir.testbed.scenario.suites.LossSuites;
import io.weir.testbed.scenario.suites.OperatorSuites;
import io.weir.testbed.scenario.suites.PipeSuites;
import io.weir.testbed.scenario.suites.RepairSuites;
import io.weir.testbed.scenario.suites.SpeedSuites;
import io.weir.testbed.scenario.suites.WalSuites;
import io.weir.testbed.scenario.suites.WorkloadSuites;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every scenario, by name. */
public final class Catalog {
  /** The scenarios that can be named together. */
  public enum Suite {
    /** Where the pipe broker goes wrong without Weir. */
    PIPE_FAULTS,
    /** What the pipe broker does well, and must go on doing. */
    PIPE_FEATURES,
    STARTUP,
    /** Takes minutes, so the tests leave it out. */
    LONG,
    CONSENSUS_FAULTS,
    CONSENSUS_FEATURES,
    /** What 2.0.12 does for a client that earlier builds do not. */
    CONTRACTS,
    /** Where rows went missing, or repeated, without a word. */
    LOSSES,
    /** The same with several nodes or many starts. */
    LOSSES_LONG,
    /** Rows that the WAL lacks come from the Region's files. */
    BACKFILL,
    /** The same with several nodes or many starts. The tests leave it out. */
    BACKFILL_LONG,
    BACKFILL_SPEED,
    /** Writes of every kind, at speed and without pause. */
    WORKLOADS,
    /** The WAL is read while it is written, and its replicas stay whole. */
    WAL,
    /** Faults of IoTDB's that only a scenario made for them shows. */
    REPAIRS,
    /** Status and {@code check} say what is wrong. */
    TRUTH,
    /** Consumers that die, hang on or lose their connection. */
    LIVENESS,
    /** Subscriptions outlive their consumers, and end when they should. */
    DURABLE,
    /** The same through restarts and on three nodes. The tests leave it out. */
    DURABLE_LONG,
    /** How soon uneven work is done. It takes minutes, so the tests leave it out. */
    FLOW,
    /** An operator of three nodes. It takes minutes, so the tests leave it out. */
    OPERATOR,
    /** Consumers share the devices of a Region, and each device keeps its order. */
    DEVICES,
    /** The same at full size and timed, to set beside stock. The tests leave it out. */
    COMPARISON,
    PIPE_SPEED,
    CONSENSUS_SPEED;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A scenario under its name. */
  public record Entry(String name, Suite suite, Scenario scenario, List<Need> needs) {
    /** Why this host cannot run it, if it cannot. */
    public Optional<String> whySkipped() {
      return needs.stream()
          .filter(need -> !need.isMet())
          .findFirst()
          .map(need -> name + " needs " + need.words());
    }
  }

  private static final List<Entry> ENTRIES = new ArrayList<>();

  static {
    PipeSuites.list(Catalog::add);
    ConsensusSuites.list(Catalog::add);
    DeviceSuites.list(Catalog::add);
    ClientSuites.list(Catalog::add);
    KeeperSuites.list(Catalog::add);
    LossSuites.list(Catalog::add);
    BackfillSuites.list(Catalog::add);
    OperatorSuites.list(Catalog::add);
    SpeedSuites.list(Catalog::add);
    WorkloadSuites.list(Catalog::add);
    WalSuites.list(Catalog::add);
    RepairSuites.list(Catalog::add);
  }

  private Catalog() {}

  public static List<Entry> all() {
    return List.copyOf(ENTRIES);
  }

  /** The scenarios of those names or suites, in the order given. */
  public static List<Entry> select(List<String> names) {
    List<Entry> chosen = new ArrayList<>();
    for (String name : names) {
      List<Entry> found =
          ENTRIES.stream()
              .filter(
                  one ->
                      one.name.equalsIgnoreCase(name) || one.suite.label().equalsIgnoreCase(name))
              .toList();
      if (found.isEmpty()) {
        throw new IllegalArgumentException("no scenario is called '" + name + "'; see `list`");
      }
      if (found.stream().allMatch(one -> one.whySkipped().isPresent())) {
        throw new IllegalArgumentException(found.get(0).whySkipped().orElseThrow());
      }
      chosen.addAll(found);
    }
    return chosen;
  }

  /** The same scenarios, with those that can share a cluster next to each other. */
  public static List<Entry> bySetup(List<Entry> entries) {
    return entries.stream()
        .collect(
            Collectors.groupingBy(
                one -> one.scenario.setup(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static void add(Suite suite, String name, Scenario scenario, Need... more) {
    List<Need> needs = new ArrayList<>(List.of(more));
    if (name.startsWith("c-")) {
      needs.add(Need.RELEASE_2012);
    }
    ENTRIES.add(new Entry(name, suite, scenario, List.copyOf(needs)));
  }
}
