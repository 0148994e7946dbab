package io.weir.testbed.scenario;

/** Where a suite enters its scenarios. */
public interface Listing {
  /** A name that begins with {@code c-} stands for a scenario of the consensus broker. */
  void add(Catalog.Suite suite, String name, Scenario scenario, Need... more);
}
