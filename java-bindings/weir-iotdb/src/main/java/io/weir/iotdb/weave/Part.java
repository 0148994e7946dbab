package io.weir.iotdb.weave;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A set of changes to a host that is made whole or not at all. */
public abstract class Part {
  private final String name;
  private final List<String> needs;

  protected Part(String name, String... needs) {
    this.name = name;
    this.needs = Arrays.asList(needs);
  }

  /** What the log, {@code status} and the options call it. */
  public final String name() {
    return name;
  }

  /**
   * The earlier parts without which this one could lose or repeat rows, or has nothing to work
   * with. A part that the host has no use for counts as there.
   */
  public final List<String> needs() {
    return needs;
  }

  /** Why this host has no use for the part; empty if it has. */
  public Optional<String> unneeded(HostClasses host) {
    return Optional.empty();
  }

  /** Names its seams. It must load no class of the host. */
  public abstract void describe(Weave weave);
}
