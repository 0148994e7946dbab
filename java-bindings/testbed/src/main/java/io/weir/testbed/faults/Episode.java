package io.weir.testbed.faults;

import java.util.ArrayList;
import java.util.List;

/**
 * A few faults in a row, after which all consumers are back and poll.
 *
 * @param region the index of the Region that the faults aim at
 * @param backlog whether the consumers stop polling until the episode ends
 * @param writesAfter whether rows are written after the last fault
 */
record Episode(int region, boolean backlog, List<Step> steps, boolean writesAfter) {
  /** A fault, and whether it strikes while the loads write. */
  record Step(boolean writing, Fault fault) {}

  @Override
  public String toString() {
    List<String> words = new ArrayList<>();
    for (Step step : steps) {
      words.add(step.fault.label() + (step.writing ? "" : " (no writes)"));
    }
    if (writesAfter) {
      words.add("write");
    }
    return "Region %c, %s: %s"
        .formatted(
            'a' + region, backlog ? "nobody polls" : "consumers poll", String.join(", ", words));
  }
}
