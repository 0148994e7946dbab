package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent's seams against the official server jars of the releases in releases.txt. */
class SeamsTest {
  /** Whether a release needs these does not show in its server jar. */
  private static final Set<String> UNPINNED = Set.of("switch", "metrics", "dead-peers");

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/releases.txt", delimiter = '|')
  void theAgentFitsTheRelease(String release, String brokers, String repairs) {
    SeamCheck check = SeamCheck.of(ServerJar.of(release), Siblings.BETA);
    assertEquals("IoTDB " + release, check.report().title());
    if (brokers.equals("too old")) {
      assertFalse(check.report().isActive());
      assertEquals(1, check.faults().size(), check.faults()::toString);
      assertTrue(check.faults().get(0).contains("too old"), check.faults()::toString);
      return;
    }
    assertEquals(List.of(), check.faults(), release);
    assertEquals(List.of(), check.report().unservedBrokers(), check.siblingMisfits()::toString);
    Set<String> needed = check.neededParts();
    needed.removeAll(UNPINNED);
    String pinned = repairs == null ? brokers : brokers + " " + repairs;
    assertEquals(new TreeSet<>(Arrays.asList(pinned.split(" +"))), needed, release);
  }

  @ParameterizedTest
  @CsvSource({
    "2.0.2,subscription.broker.SubscriptionPrefetchingQueue,ackInternal",
    // No seam names this one: only the agent's own code uses it.
    "2.0.10,subscription.event.SubscriptionEvent,fetchNextResponse",
    // These have a parameter, a type or a superclass that the beta's siblings lack.
    "2.0.12,subscription.broker.consensus.ConsensusPrefetchingQueue,initPrefetch",
    "2.0.12,subscription.broker.consensus.ConsensusPrefetchingQueue,fallbackCommittedRegionProgress",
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

  /**
   * Only these could still misfit in the whole release. A new one deserves a look at its source.
   */
  @Test
  void theServerJarProvesAllButAFewMembersOfItsSiblings() {
    SeamCheck check = SeamCheck.of(ServerJar.of("2.0.12"), Siblings.PROVEN);
    assertEquals(List.of(), check.faults());
    assertEquals(
        List.of(
            "TRegionReplicaSet has no addToDataNodeLocations",
            "TRegionReplicaSet has no deepCopy",
            "IoTProgressIndex has no field peerId2SearchIndex that fits Map",
            "PipeStaticMeta has no generateSubscriptionPipeName",
            "PipeSubtask has 0 methods onSuccess with 1 parameters, not 1",
            "MetricService has no getMetricManager",
            "TShowRegionReq has no setFieldValue",
            "TShowRegionReq$_Fields has no findByName",
            "Peer has no getGroupId",
            "IoTConsensusServerImpl has 0 methods buildSyncLogChannel with 2 parameters, not 1",
            "IoTConsensusServerImpl has 0 methods getConfiguration that fit",
            "IoTConsensusServerImpl has 0 methods getThisNode that fit",
            "IoTConsensusServerImpl has 0 methods loadSnapshot with 1 parameters, not 1",
            "IoTConsensusServerImpl has no field consensusReqReader that fits ConsensusReqReader",
            "IoTConsensusServerImpl has no field logDispatcher that fits SendersView",
            "IoTConsensusServerImpl has no field searchIndex that fits AtomicLong",
            "SubscriptionWalRetentionPolicy has 0 methods getRetentionBytes that fit",
            "SubscriptionWalRetentionPolicy has 0 methods getRetentionMs that fit",
            "WriterSafeFrontierTracker has 0 methods observePendingWriterSafeTimeBarrier with 3 parameters, not 1",
            "WriterSafeFrontierTracker has 0 methods recordAppliedProgress that fit",
            "WriterSafeFrontierTracker has no field states that fits Map",
            "WriterSafeFrontierTracker$WriterFrontierState is missing",
            "IndexController has no update",
            "LogDispatcher has no field threads that fits List",
            "LogDispatcher$LogDispatcherThread has no field controller that fits IndexController",
            "AbstractMetricManager has no getOrCreateCounter",
            "AbstractMetricManager has no getOrCreateGauge",
            "AbstractMetricManager has no isEnableMetricInGivenLevel",
            "AbstractMetricManager has no remove",
            "TPipeSubscribeReq has no body Ljava/nio/ByteBuffer;"),
        check.siblingMisfits().stream().map(SeamsTest::withoutPackageAndDescriptor).toList());
  }

  private static String withoutPackageAndDescriptor(String misfit) {
    return misfit.replaceFirst("^\\S+\\.", "").replaceFirst(" \\(.*", "");
  }
}
