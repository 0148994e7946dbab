package io.weir.testbed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Runner;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Weir keeps its promises in every scenario, on a real cluster. */
class ScenariosIT {
  /** Only a failing scenario waits this long, so it can be generous. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Runner RUNNER = new Runner(Side.WEIR, PATIENCE);

  @AfterAll
  static void stopCluster() {
    RUNNER.close();
  }

  @TestFactory
  Stream<DynamicTest> pipeBroker() {
    return tests(suite -> !suite.needsConsensusBroker() && suite != Suite.LONG);
  }

  @TestFactory
  Stream<DynamicTest> consensusBroker() {
    String skipped =
        "SKIPPED: the consensus scenarios, as "
            + Host.name()
            + " has no consensus broker. Name the jars of a build that has one in IOTDB_LIB.";
    if (!Host.hasConsensusBroker()) {
      System.out.println(skipped);
    }
    assumeTrue(Host.hasConsensusBroker(), skipped);
    return tests(suite -> suite.needsConsensusBroker() && suite != Suite.CONSENSUS_SPEED);
  }

  private static Stream<DynamicTest> tests(Predicate<Suite> wanted) {
    return Catalog.bySetup(Catalog.all()).stream()
        .filter(entry -> wanted.test(entry.suite()))
        .map(entry -> dynamicTest(entry.name(), () -> check(entry)));
  }

  private static void check(Catalog.Entry entry) {
    Findings findings = RUNNER.run(entry);
    assertFalse(findings.all().isEmpty());
    assertEquals(
        List.of(),
        findings.broken(),
        () -> entry.name() + "; the DataNode's log ends:\n" + RUNNER.logTail() + "\n");
  }
}
