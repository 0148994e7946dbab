package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.host.Release;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.PartReport;
import io.weir.iotdb.weave.PartReport.State;
import io.weir.releases.classes.WholeRelease;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No part drops out in silence, whatever has been done to the whole release's server jar. */
class PinsTest {
  /** Private members by which repairs tell their faults. */
  private static final Map<String, String> RENAMED =
      Map.of(
          Names.CONSENSUS_QUEUE,
          "pendingActivationRuntimeState",
          Names.CONSENSUS_SETUP,
          "lastKnownPreferredWriter",
          Names.COMMITS,
          "persistProgressIfNeeded",
          "org.apache.iotdb.db.pipe.resource.memory.PipeMemoryManager",
          "reservedTsFileParserCountByPipeRegion");

  private static final Set<String> THEIR_REPAIRS =
      Set.of("newest-progress", "missed-leader", "store-progress", "parser-slot");

  @TempDir Path folder;

  /** The jar gets a name that says nothing, and says that it is of that version, or of none. */
  private HostReport fit(String version, Map<String, String> renamed, String... options)
      throws IOException {
    Path server = folder.resolve("server.jar");
    try (FileSystem jar = WholeRelease.patchServer(server, renamed)) {
      if (version == null) {
        Files.delete(jar.getPath(Release.VERSION_FILE));
      } else if (!version.equals(WholeRelease.VERSION)) {
        Files.writeString(jar.getPath(Release.VERSION_FILE), "version=" + version);
      }
    }
    try (URLClassLoader jars = WholeRelease.withServer(server)) {
      String all = "enable-subscription=true" + String.join("", options);
      return new Parts(jars, Parts.options(all), Optional.empty(), Collections::emptySet).report();
    }
  }

  private static List<String> missed(HostReport host) {
    return host.missedParts().stream().map(PartReport::name).toList();
  }

  @Test
  void theReleaseGetsItsPinnedPartsUnderAnyFileName() throws IOException {
    HostReport host = fit(WholeRelease.VERSION, Map.of());
    Set<String> expected = new TreeSet<>(new Release(WholeRelease.VERSION).pinnedParts());
    expected.addAll(SeamCheck.UNPINNED);
    assertEquals("IoTDB " + WholeRelease.VERSION, host.title());
    assertEquals(expected, new TreeSet<>(host.names(State.ON)));
    assertEquals(List.of(), missed(host));
  }

  @Test
  void aPinnedRepairWhoseMemberIsRenamedIsOffAndMissed() throws IOException {
    HostReport host = fit(WholeRelease.VERSION, RENAMED);
    assertTrue(host.names(State.OFF).containsAll(THEIR_REPAIRS), host.names(State.OFF)::toString);
    assertTrue(missed(host).containsAll(THEIR_REPAIRS), missed(host)::toString);
    assertEquals(List.of(), host.unservedBrokers());
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "2.0.99")
  void onAnotherReleaseItCannotBeToldAndIsMissed(String version) throws IOException {
    HostReport host = fit(version, RENAMED);
    assertTrue(
        host.names(State.UNKNOWN).containsAll(THEIR_REPAIRS), host.names(State.UNKNOWN)::toString);
    assertTrue(missed(host).containsAll(THEIR_REPAIRS), missed(host)::toString);
    assertEquals(List.of(), host.names(State.NOT_NEEDED));
  }

  /** Older releases lack these members, which must not pass for a reason on a newer one. */
  @ParameterizedTest
  @CsvSource({
    "agent.SubscriptionTopicAgent,checkTopicOwners,pipe",
    "agent.SubscriptionTopicAgent,checkTopicReadPermissions,pipe",
    "broker.SubscriptionPrefetchingQueue,executePrefetchV2,idle-spin"
  })
  void aSeamThatOnlyNewerReleasesHaveIsMissedWhenRenamed(
      String className, String member, String part) throws IOException {
    HostReport host = fit(WholeRelease.VERSION, Map.of(Names.SUBSCRIPTION + className, member));
    assertTrue(
        host.missedParts().stream()
            .filter(missed -> missed.name().equals(part))
            .flatMap(missed -> missed.misfits().stream())
            .anyMatch(misfit -> misfit.contains(member)),
        missed(host)::toString);
  }

  @Test
  void whatAnOptionGivesUpIsNotMissed() throws IOException {
    HostReport host = fit("2.0.99", Map.of(), ",repairs=-log-interval,-crashed-wal");
    assertTrue(host.names(State.OFF).containsAll(List.of("log-interval", "crashed-wal")));
    assertEquals(List.of(), missed(host));
  }
}
