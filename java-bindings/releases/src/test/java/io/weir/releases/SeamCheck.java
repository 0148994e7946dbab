package io.weir.releases;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.PartReport;
import io.weir.releases.classes.HostLoader;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the agent makes of a server jar, as far as that jar alone can tell. */
record SeamCheck(HostReport report) {
  /** The parts that do not go by the release. */
  static final Set<String> UNPINNED = Set.of("switch", "metrics", "loss-record");

  static SeamCheck of(ServerJar server, Siblings siblings) {
    Parts parts =
        new Parts(
            new HostLoader(server, siblings),
            Parts.options("enable-subscription=true"),
            Optional.empty(),
            Collections::emptySet);
    return new SeamCheck(parts.report());
  }

  /** The parts that the release has a use for, whether or not they fit. */
  Set<String> neededParts() {
    return report.parts().stream()
        .filter(part -> part.state() != PartReport.State.NOT_NEEDED)
        .map(PartReport::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The misfits of the server's classes, and the parts that were given up before their end. */
  List<String> faults() {
    Stream<String> unjudged =
        report.parts().stream()
            .filter(part -> part.state() == PartReport.State.OFF && part.misfits().isEmpty())
            .filter(part -> !part.reason().startsWith("it needs "))
            .map(part -> part.name() + ": " + part.reason());
    return Stream.concat(unjudged, misfits().filter(line -> !isSiblings(line))).toList();
  }

  List<String> siblingMisfits() {
    return misfits().filter(SeamCheck::isSiblings).toList();
  }

  private Stream<String> misfits() {
    return report.parts().stream().flatMap(part -> part.misfits().stream()).distinct().sorted();
  }

  /** By its package, so that a class that has left the server jar is still a fault. */
  private static boolean isSiblings(String misfit) {
    return !misfit.startsWith("org.apache.iotdb.db.");
  }
}
