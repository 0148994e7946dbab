package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.Release;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import io.weir.releases.classes.WholeRelease;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The agent's seams against the official server jars of the releases that it knows. */
class SeamsTest {
  /** PinsTest has the whole release. */
  static Stream<String> releasesOfOneJar() throws IOException {
    Properties table = new Properties();
    try (InputStream file = Release.class.getResourceAsStream("releases.properties")) {
      table.load(file);
    }
    return Stream.of(table.getProperty("pipe").split(" +"))
        .filter(release -> !release.equals(WholeRelease.VERSION));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("releasesOfOneJar")
  void theAgentFitsTheRelease(String release) {
    SeamCheck check = SeamCheck.of(ServerJar.of(release), Siblings.BETA);
    assertEquals("IoTDB " + release, check.report().title());
    if (release.equals("1.3.3")) {
      assertFalse(check.report().isActive());
      assertEquals(1, check.faults().size(), check.faults()::toString);
      assertTrue(check.faults().get(0).contains("too old"), check.faults()::toString);
      return;
    }
    assertEquals(List.of(), check.faults(), release);
    assertEquals(List.of(), check.report().unservedBrokers(), check.siblingMisfits()::toString);
    Set<String> needed = check.neededParts();
    needed.removeAll(SeamCheck.UNPINNED);
    assertEquals(new Release(release).pinnedParts(), needed, release);
  }

  @ParameterizedTest
  @CsvSource({
    "2.0.2,subscription.broker.SubscriptionPrefetchingQueue,ackInternal",
    // No seam names this one: only the agent's own code uses it.
    "2.0.10,subscription.event.SubscriptionEvent,fetchNextResponse",
    // These have a parameter, a type or a superclass that the beta's siblings lack.
    "2.0.12,subscription.broker.consensus.ConsensusPrefetchingQueue,initPrefetch",
    "2.0.12,subscription.broker.consensus.ConsensusPrefetchingQueue,commitManager",
    "2.0.12,subscription.broker.ConsensusSubscriptionBroker,bindConsensusPrefetchingQueue",
    "2.0.12,pipe.source.dataregion.IoTDBDataRegionSource,getTabletInsertionEventCount",
    // Its repair has seams in siblings too, which cannot be judged.
    "2.0.12,subscription.broker.consensus.ConsensusPrefetchingQueue,serverImpl"
  })
  void aMemberThatLeavesTheJarIsAFault(String release, String shortName, String member) {
    String className = "org.apache.iotdb.db." + shortName;
    ServerJar lacking = ServerJar.of(release).without(className, member);
    List<String> faults = SeamCheck.of(lacking, Siblings.BETA).faults();
    assertTrue(
        faults.stream().anyMatch(line -> line.startsWith(className) && line.contains(member)),
        faults::toString);
  }
}
