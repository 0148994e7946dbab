package io.weir.iotdb.keeper;

import static io.weir.iotdb.keeper.ModelCluster.GROUP;
import static io.weir.iotdb.keeper.ModelCluster.TIMEOUT_MS;
import static io.weir.iotdb.keeper.ModelCluster.set;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.keeper.ModelCluster.Node;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeeperTest {
  private final ModelCluster cluster = new ModelCluster();
  private final Node node = cluster.start(1);

  @Test
  void aCloseEndsOnlyASnapshot() throws IOException {
    node.open("a", "wal", "pipe", "snapshot");
    node.close("a");
    assertEquals(set("wal", "pipe"), cluster.subscribed());
    assertEquals(Collections.emptyList(), node.shown().consumers());
  }

  @Test
  void theLastUnsubscribeEndsItAndNothingIsLeft() throws IOException {
    node.open("a", "wal");
    node.open("b", "wal");
    node.leave("a", "wal");
    node.close("b");
    assertEquals(set("wal"), cluster.subscribed());
    cluster.subscribe("a", set("wal"));
    node.leave("a", "wal");
    assertEquals(set(), cluster.subscribed());
    node.close("a");
    cluster.pass(2000);
    assertEquals(set(), cluster.consumers.keySet());
    assertEquals(Collections.emptyList(), cluster.expired);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aSubscribeThatFailsAtAnyStepIsCompletedLater(int steps) throws IOException {
    node.fromBeginning = true;
    cluster.failFrom = steps;
    assertThrows(IOException.class, () -> node.open("a", "wal"));
    assertThrows(IOException.class, () -> node.close("a"));

    cluster.failFrom = Integer.MAX_VALUE;
    cluster.start(1).fromBeginning = true;
    cluster.pass(2 * TIMEOUT_MS);
    assertTrue(cluster.record().isUnattended("wal"));
    assertEquals(Long.MIN_VALUE, cluster.record().historyAsked("wal").get().from());
  }

  @Test
  void aSubscriptionFromBeforeTheAgentGetsAKeeperAndNoHistory() {
    node.fromBeginning = true;
    cluster.join("a", Collections.singletonMap("heartbeat-interval-ms", "soon"));
    cluster.subscribe("a", set("wal"));
    cluster.pass(2000);
    cluster.remove("a");
    assertEquals(set("wal"), cluster.subscribed());
    assertFalse(cluster.record().historyAsked("wal").isPresent());
  }

  @Test
  void theKeeperDoesNotReviveASubscriptionThatWasJustDropped() throws IOException {
    cluster.meanwhile = () -> cluster.dropSubscription("pipe");
    node.open("a", "pipe");
    assertEquals(set(), cluster.subscribed());
  }

  @Test
  void aGeneratedGroupEndsWithItsLastClose() throws IOException {
    node.generatesGroup = true;
    node.open("a", "wal");
    node.generatesGroup = false;
    node.open("b", "wal");
    node.close("a");
    assertEquals(set("wal"), cluster.subscribed());
    node.close("b");
    assertEquals(set(), cluster.subscribed());
  }

  @Test
  void anEndNeedsAllNodesAndNoConsumer() throws IOException {
    Node other = cluster.start(2);
    node.open("a", "wal");
    assertThrows(IOException.class, () -> node.keeper.end(GROUP, "wal"));
    assertThrows(IOException.class, () -> node.keeper.end(GROUP, "pipe"));
    node.keeper.endAll("wal", false);
    node.close("a");
    node.keeper.endAll("wal", true);
    other.frozen = true;
    assertThrows(IOException.class, () -> node.keeper.endAll("wal", false));
    assertEquals(set("wal"), cluster.subscribed());
    other.frozen = false;
    node.keeper.endAll("wal", false);
    assertEquals(set(), cluster.subscribed());
  }

  @Test
  void requestsForHistoryRiseAndEndWithTheirSubscription() throws IOException {
    Node other = cluster.start(2);
    node.fromBeginning = true;
    node.open("a", "wal", "pipe");
    assertFalse(cluster.record().historyAsked("pipe").isPresent());
    long first = other.known.record(GROUP).historyAsked("wal").get().id();
    node.open("b", "wal");
    assertEquals(first, cluster.record().historyAsked("wal").get().id());

    cluster.clock.advanceMs(-5000);
    other.keeper.replay(GROUP, "wal", 77);
    cluster.pass(2000);
    HistoryRequest second = node.known.record(GROUP).historyAsked("wal").get();
    assertTrue(second.id() > first);
    assertEquals(77, second.from());
    assertEquals(1, cluster.record().notes().size());

    cluster.dropSubscription("wal");
    node.fromBeginning = false;
    node.open("c", "wal");
    assertFalse(cluster.record().historyAsked("wal").isPresent());
  }

  @Test
  void aNoteOfALaterReleaseIsNoConsumerAndStays() {
    cluster.join("weir:later:1", Collections.singletonMap("weir.kind", "LATER"));
    cluster.pass(2 * TIMEOUT_MS);
    assertEquals(set("weir:later:1"), cluster.consumers.keySet());
  }
}
