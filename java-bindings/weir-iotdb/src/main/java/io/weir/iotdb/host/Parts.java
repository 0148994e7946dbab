package io.weir.iotdb.host;

import io.weir.Weir;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.SubscriptionSwitch;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.host.repairs.OtherPipes;
import io.weir.iotdb.host.repairs.Repair;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.PartReport;
import io.weir.iotdb.weave.Plan;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What becomes of the agent's parts on one host. */
public final class Parts {
  private final Release release;
  private final List<PartReport> reports = new ArrayList<>();
  private final Wiring wiring;
  private final Plan plan;

  /**
   * Finds out which parts fit, and changes nothing.
   *
   * @param libraryFault why the native library did not load, if it did not
   * @param loaded the names of the classes that it is too late to change
   */
  public Parts(
      ClassLoader hostLoader,
      AgentOptions options,
      Optional<String> libraryFault,
      Supplier<Set<String>> loaded) {
    HostClasses host = new HostClasses(hostLoader);
    this.release = Release.of(hostLoader);
    this.wiring = new Wiring(options, Clock.SYSTEM, loaded, this::report);
    List<Part> parts = wiring.parts();
    this.plan =
        new Plan(
            host,
            parts,
            part -> veto(part, options, libraryFault),
            part -> release.pin(part.name()),
            loaded);
    Set<String> givenUp = new HashSet<>(options.repairsOff());
    for (Part part : parts) {
      PartReport report = withDoubt(plan.report(part), part, host);
      if (options.repairsOff().contains(part.name()) && report.isMissed()) {
        report = report.offByOption(turnedOff(part));
      } else if (report.state() == PartReport.State.OFF
          && report.misfits().isEmpty()
          && !Collections.disjoint(part.needs(), givenUp)) {
        givenUp.add(part.name());
        report = report.offByOption(report.reason());
      }
      reports.add(report);
    }
  }

  /** On a release that is not known, a mended fault and a renamed member look the same. */
  private PartReport withDoubt(PartReport report, Part part, HostClasses host) {
    boolean doubtful =
        part instanceof Repair
            ? ((Repair) part).findsNoSign(host)
            : part instanceof ConsensusBroker && release.mayHaveConsensusTopics();
    return report.state() == PartReport.State.NOT_NEEDED && !release.isKnown() && doubtful
        ? new PartReport(
            part.name(),
            PartReport.State.UNKNOWN,
            "Weir does not know this release, and cannot tell whether it needs this part",
            report.misfits())
        : report;
  }

  private static String turnedOff(Part part) {
    return "turned off by repairs=-" + part.name();
  }

  /**
   * Reads the agent's options.
   *
   * @throws IllegalArgumentException with a message that names the unknown or bad option
   */
  public static AgentOptions options(String text) {
    AgentOptions options = AgentOptions.parse(text);
    List<String> repairs =
        new Wiring(options, Clock.SYSTEM, null, null)
            .parts().stream()
                .filter(Repair.class::isInstance)
                .map(Part::name)
                .collect(Collectors.toList());
    for (String name : options.repairsOff()) {
      if (!repairs.contains(name)) {
        throw new IllegalArgumentException(
            "option repairs names no repair "
                + Log.quote(name)
                + "; the repairs are "
                + String.join(", ", repairs));
      }
    }
    return options;
  }

  public static boolean isIotdb(ClassLoader hostLoader) {
    return new HostClasses(hostLoader).has(Names.DATA_NODE);
  }

  /** Loads the native library, and returns the cause if that fails. */
  public static Optional<String> loadLibrary() {
    try {
      Weir.load();
      return Optional.empty();
    } catch (RuntimeException | LinkageError e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /**
   * The switch needs no library: left off, it would let the host free every backlog. Nor does the
   * repair of what a subscription then does to other pipes.
   */
  private static Optional<String> veto(
      Part part, AgentOptions options, Optional<String> libraryFault) {
    if (part instanceof SubscriptionSwitch) {
      return options.enableSubscription()
          ? Optional.empty()
          : Optional.of(
              "this release has subscription off in its code; give enable-subscription=true");
    }
    if (options.repairsOff().contains(part.name())) {
      return Optional.of(turnedOff(part));
    }
    return libraryFault
        .filter(cause -> !(part instanceof OtherPipes))
        .map(cause -> "the native library did not load: " + cause);
  }

  public HostReport report() {
    return new HostReport(
        release.version(), reports, Arrays.asList(PipeBroker.NAME, ConsensusBroker.NAME));
  }

  /** The changed class files, by class name. */
  public Map<String, byte[]> classFiles() {
    return plan.classFiles();
  }

  public void install(Instrumentation instrumentation) {
    wiring.prepare(report());
    plan.install(instrumentation);
  }

  /** Starts what lets operators see into the DataNode. */
  public void startOperations() {
    wiring.startOperations();
  }
}
