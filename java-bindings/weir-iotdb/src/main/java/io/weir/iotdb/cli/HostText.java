package io.weir.iotdb.cli;

import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.PartReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A host report for people. */
final class HostText {
  static final String SWITCHED_OFF =
      "Subscription is off, so no topic is served: this release needs the agent's option enable-subscription=true.";

  private HostText() {}

  /** One line for each part that the host goes without, unasked. */
  static List<String> missed(HostReport host) {
    return host.missedParts().stream()
        .map(part -> "Part " + part.name() + " is off: " + part.reason())
        .collect(Collectors.toList());
  }

  /** Every part, and every seam that does not fit. */
  static String whole(HostReport host) {
    List<String> sections = new ArrayList<>();
    sections.add(
        new Table<>(host.parts())
            .left("PART", PartReport::name)
            .left("STATE", part -> part.state().name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .left("WHY", part -> part.reason() == null ? "" : part.reason())
            .toString());
    for (PartReport part : host.parts()) {
      if (!part.misfits().isEmpty()) {
        sections.add(
            "Seams of "
                + part.name()
                + " that do not fit:\n  "
                + String.join("\n  ", part.misfits()));
      }
    }
    return String.join("\n\n", sections);
  }

  /** The parts that are on, and why the others are not. */
  static String brief(HostReport host) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Weir is " + (host.isActive() ? "active" : "not active") + " in " + host.title() + ".");
    if (host.isSwitchedOff()) {
      lines.add(SWITCHED_OFF);
    }
    addNames(lines, "On: ", host.names(PartReport.State.ON));
    addNames(lines, "Not needed in this release: ", host.names(PartReport.State.NOT_NEEDED));
    for (PartReport part : host.parts()) {
      if (part.state() == PartReport.State.OFF || part.state() == PartReport.State.UNKNOWN) {
        lines.add("Off: " + part.name() + " (" + part.reason() + ")");
      }
    }
    return String.join("\n", lines);
  }

  private static void addNames(List<String> lines, String heading, List<String> names) {
    if (!names.isEmpty()) {
      lines.add(heading + String.join(", ", names));
    }
  }
}
