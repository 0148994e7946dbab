package io.weir.testbed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Runner;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Weir keeps its promises in every scenario, on a real cluster. */
class ScenariosIT {
  /** Only a failing scenario waits this long, so it can be generous. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Set<Suite> LEFT_OUT =
      Set.of(
          Suite.LONG,
          Suite.CONSENSUS_SPEED,
          Suite.LOSSES_LONG,
          Suite.FLOW,
          Suite.PIPE_SPEED,
          Suite.OPERATOR);

  private static final Runner RUNNER = new Runner(Side.WEIR, PATIENCE);

  @AfterAll
  static void stopCluster() {
    RUNNER.close();
  }

  @TestFactory
  Stream<DynamicTest> scenarios() {
    return Catalog.bySetup(Catalog.all()).stream()
        .filter(entry -> !LEFT_OUT.contains(entry.suite()))
        .map(entry -> dynamicTest(entry.name(), () -> check(entry)));
  }

  private static void check(Catalog.Entry entry) {
    entry.whySkipped().ifPresent(why -> System.out.println("SKIPPED: " + why));
    assumeTrue(entry.whySkipped().isEmpty(), () -> entry.whySkipped().orElseThrow());
    Findings findings = RUNNER.run(entry);
    assertFalse(findings.all().isEmpty());
    assertEquals(
        List.of(),
        findings.broken(),
        () -> entry.name() + "; the DataNode's log ends:\n" + RUNNER.logTail() + "\n");
  }
}
