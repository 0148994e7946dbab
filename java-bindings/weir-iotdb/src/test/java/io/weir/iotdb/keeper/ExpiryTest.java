package io.weir.iotdb.keeper;

import static io.weir.iotdb.keeper.ModelCluster.EXPIRY_MS;
import static io.weir.iotdb.keeper.ModelCluster.TIMEOUT_MS;
import static io.weir.iotdb.keeper.ModelCluster.set;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.keeper.ModelCluster.Node;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  /** For the rounds in which the time is noted, and the end made. */
  private static final long SLACK_MS = 5000;

  private final ModelCluster cluster = new ModelCluster();
  private final Node node = cluster.start(1);
  private final Node other = cluster.start(2);

  private void abandon() throws IOException {
    node.open("a", "wal");
    node.close("a");
  }

  private void assertExpiresAfter(long ms) {
    cluster.pass(ms - Sweep.PERIOD_MS);
    assertEquals(set("wal"), cluster.subscribed());
    cluster.pass(SLACK_MS);
    assertEquals(set(), cluster.subscribed());
    assertEquals(Collections.singletonList("wal"), cluster.expired);
  }

  @Test
  void itExpiresOnTimeAndLeavesNothing() throws IOException {
    abandon();
    assertExpiresAfter(EXPIRY_MS);
    cluster.pass(SLACK_MS);
    assertEquals(set(), cluster.consumers.keySet());
  }

  @Test
  void waitingChangesNothingOnTheConfigNode() throws IOException {
    abandon();
    cluster.pass(SLACK_MS);
    int changes = cluster.changes;
    cluster.pass(EXPIRY_MS / 2);
    assertEquals(changes, cluster.changes);
  }

  @Test
  void theTimeSurvivesRestartsAndIsTheSameEverywhere() throws IOException {
    abandon();
    cluster.pass(EXPIRY_MS / 2);
    OptionalLong left = node.shown().expiresInMs();
    assertEquals(left, other.shown().expiresInMs());
    assertEquals(left, cluster.start(1).shown().expiresInMs());
    assertEquals(left, cluster.start(2).shown().expiresInMs());
    assertExpiresAfter(EXPIRY_MS / 2);
  }

  @Test
  void aShortVisitBeginsItAnewEvenIfAllNodesThenCrash() throws IOException {
    abandon();
    cluster.pass(EXPIRY_MS / 2);
    abandon();
    cluster.start(1);
    cluster.start(2);
    assertExpiresAfter(EXPIRY_MS);
  }

  @Test
  void soDoesOneThroughANodeWithoutTheAgent() throws IOException {
    abandon();
    cluster.pass(EXPIRY_MS / 2);
    cluster.join("b", new HashMap<>());
    cluster.subscribe("b", set("wal"));
    cluster.remove("b");
    cluster.pass(2000);
    cluster.start(1);
    cluster.start(2);
    assertExpiresAfter(EXPIRY_MS - 2000);
  }

  @Test
  void consumersHaveTimeToComeAfterALongOutage() throws IOException {
    abandon();
    cluster.pass(SLACK_MS);
    cluster.clock.advanceMs(3 * EXPIRY_MS);
    cluster.start(1);
    cluster.start(2);
    assertExpiresAfter(EXPIRY_MS / 10);
  }

  @Test
  void theLongestSettingOfAllNodesHolds() throws IOException {
    other.expiryMs = OptionalLong.of(2 * EXPIRY_MS);
    abandon();
    assertExpiresAfter(2 * EXPIRY_MS);
  }

  @Test
  void aConsumerThatComesAtTheLastMomentKeepsIt() throws IOException {
    abandon();
    cluster.pass(EXPIRY_MS - SLACK_MS);
    cluster.meanwhile =
        () -> {
          cluster.join("b", new HashMap<>());
          cluster.subscribe("b", set("wal"));
        };
    cluster.pass(2 * SLACK_MS);
    node.close("b");
    assertEquals(set("wal"), cluster.subscribed());
    assertFalse(cluster.record().isExpiring("wal"));
  }

  @Test
  void neverIsNever() throws IOException {
    node.expiryMs = OptionalLong.empty();
    abandon();
    cluster.pass(3 * EXPIRY_MS);
    assertEquals(OptionalLong.empty(), node.shown().expiresInMs());
    assertTrue(node.shown().unattendedMs().getAsLong() > 2 * EXPIRY_MS);
  }

  @Test
  void aGeneratedGroupWaitsAnHourAtMost() throws IOException {
    node.expiryMs = OptionalLong.empty();
    other.expiryMs = OptionalLong.of(TimeUnit.DAYS.toMillis(7));
    node.generatesGroup = true;
    node.open("a", "wal");
    assertExpiresAfter(TIMEOUT_MS + TimeUnit.HOURS.toMillis(1));
  }
}
