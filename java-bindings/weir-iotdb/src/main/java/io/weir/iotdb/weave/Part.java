package io.weir.iotdb.weave;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A set of changes to a host that is made whole or not at all. */
public interface Part {
  /** What the log, {@code status} and the options call it. */
  String name();

  /** Why this host has no use for the part; empty if it has. */
  Optional<String> unneeded(HostClasses host);

  /**
   * The earlier parts without which this one could lose or repeat rows, or has nothing to work
   * with. A part that the host has no use for counts as there.
   */
  default List<String> needs() {
    return Collections.emptyList();
  }

  /** Names its seams. It must load no class of the host. */
  void describe(Weave weave);
}
